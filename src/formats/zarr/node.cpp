#include "formats/zarr/node.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::zarr {
namespace {

constexpr std::size_t max_metadata_bytes = 64 << 20;
constexpr int max_metadata_depth = 100;

/// Python writes NaN and Infinity bare, which is not JSON. This puts them in quotes.
std::string as_strict_json(std::string_view text, const std::string& file) {
  std::string strict;
  bool is_quoted = false;
  int depth = 0;
  while (!text.empty()) {
    std::size_t length = is_quoted && text[0] == '\\' ? 2 : 1;
    std::string_view quote;
    if (text[0] == '"') is_quoted = !is_quoted;
    if (!is_quoted) {
      if (text[0] == ']' || text[0] == '}') --depth;
      if ((text[0] == '[' || text[0] == '{') && ++depth > max_metadata_depth)
        throw Error(fmt::format("{} has more than {} levels, which is the limit", file, max_metadata_depth));
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (!text.starts_with(word)) continue;
        length = word.size();
        quote = "\"";
      }
    }
    strict.append(quote).append(text.substr(0, length)).append(quote);
    text.remove_prefix(std::min(length, text.size()));
  }
  return strict;
}

Json read_json(const std::filesystem::path& path, InputFiles& inputs) {
  const InputFile file = inputs.open(path);
  if (file.size() > max_metadata_bytes)
    throw Error(
        fmt::format("{} has more than {} bytes, which is the limit", path.string(), max_metadata_bytes));
  constexpr bool throws = false;
  Json json = Json::parse(as_strict_json(file.text_at(0, max_metadata_bytes), path), nullptr, throws);
  if (!json.is_object()) throw Error(path.string() + " is damaged: it is not a JSON object");
  return json;
}

bool has_file(const std::filesystem::path& directory, const char* name) {
  std::error_code absent;
  return std::filesystem::is_regular_file(directory / name, absent);
}

}  // namespace

const Json& member(const Json& object, const std::string& name) {
  static const Json null;
  return object.contains(name) ? object[name] : null;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

bool is_node(const std::filesystem::path& directory) {
  // The root of an N5 store need not have attributes.
  return (directory / "").parent_path().extension() == ".n5" ||
         std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup", "attributes.json"},
                             std::bind_front(has_file, directory));
}

Node read_node(const std::filesystem::path& directory, InputFiles& inputs) {
  const auto read = [&](const char* name) {
    return has_file(directory, name) ? read_json(directory / name, inputs) : Json();
  };
  if (Json json = read("zarr.json"); json.is_object())
    return {directory, Dialect::zarr3, member(json, "node_type") == "array", std::move(json)};
  if (Json json = read(".zarray"); json.is_object()) {
    json["attributes"] = read(".zattrs");
    return {directory, Dialect::zarr2, true, std::move(json)};
  }
  if (has_file(directory, ".zgroup")) return {directory, Dialect::zarr2, false, read(".zattrs")};
  Json json = read("attributes.json");
  return {directory, Dialect::n5, json.contains("dimensions") && json.contains("dataType"), std::move(json)};
}

}  // namespace clustcmp::zarr

#include "formats/zarr/zarr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/tree/tree_store.hpp"
#include "formats/zarr/chunk_files.hpp"
#include "formats/zarr/node.hpp"

namespace clustcmp::zarr {
namespace {

namespace fs = std::filesystem;

/// The paths of an OME-Zarr image's levels, largest first; none for any other group. A group that holds
/// several images stands for none of them.
std::vector<std::string> levels_of(const Node& node) {
  const Json& attributes = node.attributes();
  const Json& images = member(attributes.contains("ome") ? attributes["ome"] : attributes, "multiscales");
  std::vector<std::string> levels;
  if (node.is_array || !images.is_array() || images.size() != 1) return levels;
  for (const Json& level : member(images[0], "datasets")) {
    if (member(level, "path").is_string()) levels.push_back(level["path"]);
  }
  return levels;
}

bool stays_inside(const fs::path& path) {
  return std::ranges::none_of(path, [](const fs::path& part) { return part == "." || part == ".."; });
}

class ZarrTree final : public Tree {
 public:
  ZarrTree(fs::path root, InputFiles& inputs) : root_(std::move(root)), inputs_(inputs) {}

  Kind kind(const std::string& path) const override {
    std::error_code absent;
    if (!stays_inside(path) || !fs::is_directory(directory(path), absent)) return Kind::absent;
    const Node& found = node(path);
    if (!found.is_array) return levels_of(found).empty() ? Kind::group : Kind::array;
    return member(found.document, "shape") == Json::array() ? Kind::scalar : Kind::array;
  }

  std::vector<std::string> children(const std::string& path, bool nested) const override {
    std::vector<std::string> names;
    // Only N5 has groups with no metadata. Elsewhere such a directory may well be full of chunks.
    if (node(path).is_array || (node(path).dialect == Dialect::n5 && node("").dialect != Dialect::n5))
      return names;
    const std::vector<std::string> levels = levels_of(node(path));
    for (const fs::directory_entry& entry : fs::directory_iterator(directory(path))) {
      const std::string name = entry.path().filename();
      if (!entry.is_directory() || std::ranges::find(levels, name) != levels.end()) continue;
      names.push_back(name);
      if (!nested || entry.is_symlink()) continue;
      for (const std::string& below : children(fmt::format("{}/{}", path, name), true))
        names.push_back(fmt::format("{}/{}", name, below));
    }
    std::ranges::sort(names);
    return names;
  }

  std::optional<std::string> text_attribute(const std::string& path, const std::string& name) const override {
    const Json& value = member(node(path).attributes(), name);
    return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
  }

  ColumnPtr array(const std::string& path, const std::string& description) const override {
    const std::vector<std::string> levels = levels_of(node(path));
    const std::string place = levels.empty() ? path : path + "/" + levels.front();
    if (!stays_inside(place) || !node(place).is_array)
      throw Error(
          fmt::format("{} is damaged: {} is not one of its arrays", description, directory(place).string()));
    return array_column(chunked_array(layout_of(node(place), description), directory(place), inputs_));
  }

  [[nodiscard]] const Node& node(const std::string& path) const {
    if (!nodes_.contains(path)) nodes_.emplace(path, read_node(directory(path), inputs_));
    return nodes_.at(path);
  }

 private:
  [[nodiscard]] fs::path directory(const std::string& path) const {
    return path.empty() ? root_ : root_ / fs::path(path).relative_path();
  }

  fs::path root_;
  InputFiles& inputs_;
  mutable std::map<std::string, Node> nodes_;
};

/// A source may name a directory deep inside its store.
fs::path whole_store(const fs::path& directory) {
  fs::path store = fs::canonical(directory);
  while (store.has_relative_path() && is_node(store.parent_path())) store = store.parent_path();
  return store;
}

StorePtr open_zarr(const Opening& opening) {
  InputFiles& inputs = opening.inputs;
  for (const fs::path& root : opening.files) {
    const fs::path store = whole_store(root);
    inputs.claim(store);
    const fs::path inside = fs::canonical(root).lexically_relative(store);
    if (*inside.begin() == "obs" && read_node(store / "obs", inputs).attributes().contains("_index")) {
      throw Error(
          fmt::format("{} is part of an AnnData store, and lacks its ids and categories; write it as {}:NAME",
                      root.string(), store.string()));
    }
  }
  if (read_node(opening.files.front(), inputs).is_array)
    return array_store(opening, [&](const fs::path& root) { return ZarrTree(root, inputs).array("", root); });
  return tree_store(opening, [&](const fs::path& root) { return std::make_unique<ZarrTree>(root, inputs); });
}

}  // namespace
}  // namespace clustcmp::zarr

clustcmp::Format clustcmp::zarr_format() { return {"zarr", nullptr, zarr::open_zarr, zarr::is_node}; }

#include "formats/files/partitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// Hive writes a byte such as / as %2F, and reads any other % as it stands.
std::string unescaped(std::string_view text) {
  constexpr int hexadecimal = 16;
  std::string plain;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const std::string_view digits = text.substr(place + 1, 2);
    std::uint8_t byte = 0;
    const bool is_escape =
        text[place] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, hexadecimal).ptr == digits.end();
    plain += is_escape ? static_cast<char>(byte) : text[place];
    if (is_escape) place += digits.size();
  }
  return plain;
}

std::optional<std::string_view> logged_table_at(const fs::path& directory) {
  std::error_code absent;
  if (fs::exists(directory / "_delta_log", absent)) return "a Delta table";
  if (fs::exists(directory / ".hoodie", absent)) return "a Hudi table";
  if (fs::exists(directory / "_spark_metadata", absent)) return "the output of a Spark stream";
  for (const fs::directory_entry& entry : fs::directory_iterator(directory / "metadata", absent)) {
    if (entry.path().filename().native().find(".metadata.json") != std::string::npos)
      return "an Iceberg table";
  }
  return std::nullopt;
}

}  // namespace

std::optional<Partition> partition_of(const std::string& name) {
  const std::size_t sign = name.find('=');
  if (sign == 0 || sign == std::string::npos || name.starts_with('.')) return std::nullopt;
  const std::string value = name.substr(sign + 1);
  return Partition{unescaped(name.substr(0, sign)),
                   value == "__HIVE_DEFAULT_PARTITION__" ? std::nullopt : std::optional(unescaped(value))};
}

std::vector<Partition> partitions_of(const fs::path& typed, const fs::path& file) {
  const fs::path directory = file.parent_path();
  std::vector<Partition> partitions;
  for (auto name = std::mismatch(directory.begin(), directory.end(), typed.begin(), typed.end()).first;
       name != directory.end(); ++name) {
    if (std::optional<Partition> partition = partition_of(*name)) partitions.push_back(std::move(*partition));
  }
  return partitions;
}

void check_all_files_live(std::span<const fs::path> directories) {
  std::set<fs::path> seen;
  for (const fs::path& start : std::set(directories.begin(), directories.end())) {
    std::error_code found_when_read;
    for (fs::path directory = fs::canonical("." / start, found_when_read); seen.insert(directory).second;
         directory = directory.parent_path()) {
      const std::optional<std::string_view> table = logged_table_at(directory);
      if (!table) continue;
      throw Error(fmt::format(
          "{} is {}, which clustcmp does not read, as its files may hold rows that were deleted or replaced; "
          "read it with Spark, DuckDB or polars and save it elsewhere as plain Parquet",
          directory.string(), *table));
    }
  }
}

}  // namespace clustcmp

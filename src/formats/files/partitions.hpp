#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Tables that are directories, as Hive and Spark write them.

namespace clustcmp {

/// A directory named `key=value`, whose rows all have that value in a column of that name.
struct Partition {
  std::string key;
  std::optional<std::string> value;  // nothing for null
};

/// Nothing unless the name is that of a partition.
[[nodiscard]] std::optional<Partition> partition_of(const std::string& name);

/// The partitions on the way from the directory or glob that was typed to one of its files.
[[nodiscard]] std::vector<Partition> partitions_of(const std::filesystem::path& typed,
                                                   const std::filesystem::path& file);

/// Throws Error if one of the directories is in a table whose log says which of its files still count.
void check_all_files_live(std::span<const std::filesystem::path> directories);

}  // namespace clustcmp

#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// Some columns of one file.
struct OpenedShard {
  std::vector<ColumnPtr> columns;
  std::string mark = {};  // what the format has to compare between files
};

/// Takes each file's mark, and throws Error if they do not go together.
using CheckMarks = std::function<void(std::span<const std::string> marks)>;

/// Files of one format, which stack.
struct Shards {
  std::vector<std::filesystem::path> files;
  const Ranks& ranks;
  CheckMarks check = {};

  /// Collective. Each rank opens its share of the files, in order, and tells the others of their shapes. It
  /// opens another file only if it comes to read it. Returns every file's part of each column.
  [[nodiscard]] std::vector<std::vector<ColumnPtr>> parts(
      const std::function<OpenedShard(const std::filesystem::path&)>& open) const;
};

}  // namespace clustcmp

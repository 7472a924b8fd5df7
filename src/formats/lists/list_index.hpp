#pragma once

#include "clustcmp/core/base/execution.hpp"
#include "formats/lists/members.hpp"

namespace clustcmp {

/// A stretch of a file that is split at once, with what it needs to know of the text above it.
struct ListBlock {
  std::size_t file = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool starts_within_line = false;
  std::uint64_t first_member = 0;
  Key base = 0;      // added to the numbers of its clusters
  std::string name;  // of the cluster that goes on in it
};

/// All that a pass over the files gives. After it any thread of any rank can read any block.
struct ListIndex {
  ListDialect dialect;
  std::vector<ListBlock> blocks;  // those that hold members
  std::uint64_t members = 0;
  bool is_named = false;
};

/// Checks every line, and throws Error for the first that is wrong.
[[nodiscard]] ListIndex index_lists(const TextFiles& files, ListDialect dialect, const Execution& execution);

}  // namespace clustcmp

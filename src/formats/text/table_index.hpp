#pragma once

#include "formats/format.hpp"
#include "formats/text/blocks.hpp"
#include "formats/text/layout.hpp"

namespace clustcmp {

/// All that a pass over the files of a table gives.
struct TableIndex {
  /// A file's first line.
  struct Top {
    std::size_t block = 0;
    std::vector<std::string> cells;
  };

  Layout layout;
  std::vector<TextBlock> blocks;
  std::vector<Top> tops;
  std::optional<Range> held_blocks;  // those of this rank's files, if the ranks had to unpack some
};

/// Collective. Checks every line, and notes where blocks of them start. Ranks take byte ranges of large plain
/// files, and the others whole.
[[nodiscard]] TableIndex index_table(const TextFiles& files, const Opening& opening);

}  // namespace clustcmp

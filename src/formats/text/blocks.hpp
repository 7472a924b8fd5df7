#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "formats/text/cells.hpp"
#include "formats/text/text_file.hpp"

namespace clustcmp {

/// Whole records of a file, few enough to be split within the cache.
struct TextBlock {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::size_t rows = 0;
  bool is_regular = false;
  std::size_t file = 0;  // among those of a table
};

inline constexpr std::size_t text_block_bytes = std::size_t{64} << 10;

/// Reads and splits a block's text.
std::optional<SplitStop> split_block(const TextFile& file, const TextBlock& block, const Dialect& dialect,
                                     Cells& cells);

/// The first whole lines of a file, for a Head.
[[nodiscard]] std::string read_head(const TextFile& file);

/// Cuts `file`, from the record at `begin` on, into blocks that each hold a row or more, and checks every
/// line. Throws Error for the first that is wrong.
[[nodiscard]] std::vector<TextBlock> find_blocks(const TextFile& file, std::uint64_t begin,
                                                 const Dialect& dialect, const Execution& execution,
                                                 std::size_t block_bytes = text_block_bytes);

}  // namespace clustcmp

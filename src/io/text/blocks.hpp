#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "io/text/cells.hpp"
#include "io/text/text_file.hpp"

namespace clustcmp {

/// Whole records of a file, few enough to be split within the cache.
struct TextBlock {
  const TextFile* file = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::size_t rows = 0;
  bool is_regular = false;
};

inline constexpr std::size_t text_block_bytes = std::size_t{64} << 10;

/// Reads and splits a block's text.
std::optional<SplitStop> split_block(const TextBlock& block, const Dialect& dialect, Cells& cells);

/// Cuts `file`, from the record at `begin` on, into blocks that each hold a row or more, and checks every
/// line. Throws Error for the first that is wrong.
[[nodiscard]] std::vector<TextBlock> find_blocks(const TextFile& file, std::uint64_t begin,
                                                 const Dialect& dialect, const Execution& execution,
                                                 std::size_t block_bytes = text_block_bytes);

}  // namespace clustcmp

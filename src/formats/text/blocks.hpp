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

  static constexpr bool is_packed_as_bytes = true;
};

inline constexpr std::size_t text_block_bytes = std::size_t{64} << 10;

/// Reads and splits a block's text.
std::optional<SplitStop> split_block(const TextFile& file, const TextBlock& block, const Dialect& dialect,
                                     Cells& cells);

/// The first whole lines of a file, for a Head.
[[nodiscard]] std::string read_head(const TextFile& file);

/// The lines that start in one stretch of a file. They are split on the guess that the first is not within
/// quotes, which only the stretches above can confirm.
struct BlockGuess {
  TextBlock block;
  bool is_whole = false;

  static constexpr bool is_packed_as_bytes = true;
};

/// Splits some `stretches` of `block_bytes`, which count from the record at `begin`. Ranks can share this.
[[nodiscard]] std::vector<BlockGuess> guess_blocks(const TextFile& file, std::uint64_t begin, Range stretches,
                                                   const Dialect& dialect, const Execution& execution,
                                                   std::size_t block_bytes = text_block_bytes);

/// Makes blocks of a row or more from the guesses for a whole file, and splits again where one was wrong.
/// Throws Error for the first line that is wrong.
[[nodiscard]] std::vector<TextBlock> settle_blocks(const TextFile& file, std::uint64_t begin,
                                                   std::span<const BlockGuess> guesses,
                                                   const Dialect& dialect);

/// Both steps, for a whole file.
[[nodiscard]] inline std::vector<TextBlock> find_blocks(const TextFile& file, std::uint64_t begin,
                                                        const Dialect& dialect, const Execution& execution,
                                                        std::size_t block_bytes = text_block_bytes) {
  const Range all{0, divide_up(file.size() - begin, block_bytes)};
  return settle_blocks(file, begin, guess_blocks(file, begin, all, dialect, execution, block_bytes), dialect);
}

}  // namespace clustcmp

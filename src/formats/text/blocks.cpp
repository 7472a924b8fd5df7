#include "formats/text/blocks.hpp"

#include <algorithm>

#include "formats/text/head.hpp"

namespace clustcmp {
namespace {

BlockGuess guess_block(const TextFile& file, std::uint64_t from, std::uint64_t to, bool is_first,
                       const Dialect& dialect, Cells& cells) {
  const std::uint64_t begin = is_first ? from : file.after_line(from - 1, to);
  if (begin >= to) return {};
  BlockGuess guess{{begin, file.after_line(to - 1)}};
  guess.is_whole = !split_block(file, guess.block, dialect, cells);
  guess.block.rows = cells.rows();
  guess.block.is_regular = cells.is_regular();
  return guess;
}

/// The whole records from `begin` that end by `end`. If there are none, it looks further.
TextBlock settle_block(const TextFile& file, std::uint64_t begin, std::uint64_t end, const Dialect& dialect,
                       Cells& cells) {
  for (TextBlock block{begin, end};;) {
    const std::optional<SplitStop> stop = split_block(file, block, dialect, cells);
    block.rows = cells.rows();
    if (!stop) return block;
    if (!stop->in_quotes || block.end == file.size()) file.fail(begin + stop->offset, stop->problem);
    if (stop->offset > 0) return {begin, begin + stop->offset, block.rows};
    if (block.end - begin > max_line_bytes) file.fail_too_long(begin);
    block.end = file.after_line(block.end + (block.end - begin), file.size());
  }
}

}  // namespace

std::optional<SplitStop> split_block(const TextFile& file, const TextBlock& block, const Dialect& dialect,
                                     Cells& cells) {
  file.read(block.begin, cells.prepare(block.end - block.begin));
  return cells.split(dialect, block.is_regular);
}

std::string read_head(const TextFile& file) {
  constexpr std::size_t least_bytes = std::size_t{32} << 10;
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  for (std::size_t size = least_bytes;; size *= 2) {
    const std::uint64_t end = file.after_line(size);
    std::string text = file.read(0, end);
    if (end == file.size() || size >= most_bytes || is_enough_for_a_head(text)) return text;
  }
}

std::vector<BlockGuess> guess_blocks(const TextFile& file, std::uint64_t begin, Range stretches,
                                     const Dialect& dialect, const Execution& execution,
                                     std::size_t block_bytes) {
  constexpr std::size_t stretches_per_report = 64;
  std::vector<BlockGuess> guesses(stretches.size());
  struct alignas(cache_line) Worker {
    Cells cells;
  };
  std::vector<Worker> workers(execution.threads());
  execution.for_each(guesses.size(), [&](std::size_t task, unsigned worker) {
    const std::uint64_t from = begin + (stretches.begin + task) * block_bytes;
    const std::uint64_t to = std::min(from + block_bytes, file.size());
    guesses[task] = guess_block(file, from, to, from == begin, dialect, workers[worker].cells);
    if (task % stretches_per_report == 0) execution.report({"scanning text", task, guesses.size()});
  });
  return guesses;
}

std::vector<TextBlock> settle_blocks(const TextFile& file, std::uint64_t begin,
                                     std::span<const BlockGuess> guesses, const Dialect& dialect) {
  Cells cells;
  std::vector<TextBlock> blocks;
  for (const BlockGuess& guess : guesses) {
    if (guess.block.end <= begin) continue;
    const bool was_right = guess.is_whole && guess.block.begin == begin;
    const TextBlock block =
        was_right ? guess.block : settle_block(file, begin, guess.block.end, dialect, cells);
    if (block.rows > 0) blocks.push_back(block);
    begin = block.end;
  }
  return blocks;
}

}  // namespace clustcmp

#include "formats/text/spaced_words.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "formats/text/blocks.hpp"

namespace clustcmp {
namespace {

constexpr std::uint64_t most_bytes_unsampled = std::uint64_t{1} << 18;

/// Values are sampled by their hash, so a sampled value comes with all its repeats.
struct WordTally {
  std::uint64_t lines = 0;
  std::uint64_t sampled = 0;
  std::unordered_set<std::size_t> hashes;
  bool varies = false;

  void add(std::string_view word, std::string_view first, std::uint64_t one_in) {
    ++lines;
    varies = varies || word != first;
    const std::size_t hash = std::hash<std::string_view>()(word);
    if ((hash & (one_in - 1)) == 0) {
      ++sampled;
      hashes.insert(hash);
    }
  }

  void merge(WordTally& other) {
    lines += other.lines;
    sampled += other.sampled;
    hashes.merge(other.hashes);
    varies = varies || other.varies;
  }

  /// A sample of less than half its due size has missed values that repeat a lot.
  [[nodiscard]] bool holds_ids(std::uint64_t one_in) const {
    return are_nearly_all(hashes.size(), sampled) && (2 * sampled + 1) * one_in >= lines;
  }
};

/// `repeats_header` passes over a first row that is the same as `first_line`.
void tally_words(const TextFile& file, const TextBlock& block, const std::vector<std::string>& first_line,
                 bool repeats_header, std::uint64_t one_in, std::vector<WordTally>& columns) {
  Cells cells;
  std::vector<RawField> fields;
  split_block(file, block, Dialect(), cells);
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    if (!split_record(cells.text(row, 0), ' ', fields) || fields.size() != columns.size()) continue;
    if (row == 0 && repeats_header && std::ranges::equal(fields, first_line, {}, &RawField::raw)) continue;
    for (std::size_t column = 0; column < columns.size(); ++column)
      columns[column].add(fields[column].raw, first_line[column], one_in);
  }
}

}  // namespace

std::vector<WordColumn> spaced_words(const TextFiles& files, const std::vector<std::string>& first_line,
                                     const Execution& execution) {
  std::uint64_t bytes = 0;
  for (std::size_t number = 0; number < files.size(); ++number) bytes += files.open(number).size();
  const std::uint64_t one_in = std::bit_ceil(bytes / most_bytes_unsampled + 1);
  std::vector tallies(execution.threads(), std::vector<WordTally>(first_line.size()));
  for (std::size_t number = 0; number < files.size(); ++number) {
    const TextFile file = files.open(number);
    const std::vector<TextBlock> blocks =
        find_blocks(file, Head(read_head(file)).body(), Dialect(), execution);
    execution.for_each(blocks.size(), [&](std::size_t block, unsigned worker) {
      tally_words(file, blocks[block], first_line, block == 0 && number > 0, one_in, tallies[worker]);
    });
  }
  std::vector<WordColumn> columns;
  for (std::size_t column = 0; column < first_line.size(); ++column) {
    WordTally whole;
    for (std::vector<WordTally>& tally : tallies) whole.merge(tally[column]);
    columns.push_back({whole.varies, whole.holds_ids(one_in)});
  }
  return columns;
}

}  // namespace clustcmp

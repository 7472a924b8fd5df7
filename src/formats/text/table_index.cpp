#include "formats/text/table_index.hpp"

#include "formats/text/spaced_words.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Dialect, separator, columns)
CLUSTCMP_PACKED(Layout, dialect, begin, first_line, holds_name, header_above, unclear_title)

namespace {

/// The first file with any text sets the layout, and the preamble above its table, which later files may
/// repeat.
struct Start {
  std::size_t file = 0;
  Layout layout;
  std::string preamble;
};
CLUSTCMP_PACKED(Start, file, layout, preamble)

struct FileIndex {
  std::uint64_t begin = 0;
  std::uint64_t stretches = 0;
  bool is_copy = false;
  bool is_shared = false;  // among the ranks, so its blocks are still to be found
  std::vector<TextBlock> blocks = {};
  std::vector<std::string> top = {};
};
CLUSTCMP_PACKED(FileIndex, begin, stretches, is_copy, is_shared, blocks, top)

template <class Guess>
auto naming_unclear_lines(const TextFile& file, Guess guess) {
  try {
    return guess(Head(read_head(file)));
  } catch (const UnclearLine& line) {
    if (line.offset == file.size()) throw Error(file.name() + " holds no labels");
    file.fail(line.offset, line.problem);
  }
}

Start find_start(const TextFiles& files, const Opening& opening) {
  std::vector<std::string> names = opening.id_names;
  for (const std::optional<std::string>& name : opening.names) {
    if (name) names.push_back(*name);
  }
  for (std::size_t number = 0; number < files.size(); ++number) {
    const TextFile file = files.open(number);
    if (file.size() == 0) continue;  // jobs that write a file per task leave some empty
    const Layout layout = naming_unclear_lines(file, [&](const Head& head) {
      const Dialect dialect = find_dialect(head, names, [&](const std::vector<std::string>& first_line) {
        return spaced_words(files, first_line, opening.execution);
      });
      return find_layout(head, dialect, names, opening.options.header == false);
    });
    return {number, layout, file.read(0, layout.begin)};
  }
  throw Error(files.name(0) + " is empty");
}

class TableIndexer {
 public:
  TableIndexer(const TextFiles& files, const Opening& opening)
      : files_(files),
        ranks_(opening.ranks),
        execution_(opening.execution),
        start_(from_root(ranks_, [&] { return find_start(files, opening); })) {}

  [[nodiscard]] TableIndex index() const {
    std::vector<FileIndex> all =
        share_out(ranks_, files_.size(), std::bind_front(&TableIndexer::index_file, this));
    if (std::ranges::any_of(all, &FileIndex::is_shared)) index_shared_files(all);
    TableIndex index{start_.layout};
    for (std::size_t number = 0; number < all.size(); ++number) {
      if (!all[number].blocks.empty())
        index.tops.push_back({index.blocks.size(), std::move(all[number].top)});
      for (const TextBlock& block : all[number].blocks) index.blocks.emplace_back(block).file = number;
    }
    if (index.blocks.empty()) throw Error(files_.description() + " holds no labels");
    if (std::ranges::none_of(all, &FileIndex::is_copy)) return index;
    const auto first_block = [&](std::size_t file) -> std::uint64_t {
      return std::ranges::lower_bound(index.blocks, file, {}, &TextBlock::file) - index.blocks.begin();
    };
    const Range own = ranks_.share(all.size());
    index.held_blocks = {first_block(own.begin), first_block(own.end)};
    return index;
  }

 private:
  [[nodiscard]] const Dialect& dialect() const { return start_.layout.dialect; }

  [[nodiscard]] FileIndex index_file(std::size_t number) const {
    constexpr std::uint64_t least_shared_stretches = 16;
    const TextFile file = files_.open(number);
    if (file.size() == 0) return {};
    const std::string& preamble = start_.preamble;
    FileIndex index{.begin = preamble.size(), .is_copy = files_.is_copy(number)};
    if (number != start_.file && (preamble.empty() || file.read(0, preamble.size()) != preamble))
      index.begin =
          naming_unclear_lines(file, [&](const Head& head) { return later_begin(head, start_.layout); });
    index.stretches = divide_up(file.size() - index.begin, text_block_bytes);
    index.is_shared = ranks_.size() > 1 && !index.is_copy && index.stretches >= least_shared_stretches;
    if (!index.is_shared)
      settle(file, guess_blocks(file, index.begin, {0, index.stretches}, dialect(), execution_), index);
    return index;
  }

  void settle(const TextFile& file, std::span<const BlockGuess> guesses, FileIndex& index) const {
    index.blocks = settle_blocks(file, index.begin, guesses, dialect());
    if (index.blocks.empty()) return;
    Cells cells;
    split_block(file, index.blocks.front(), dialect(), cells);
    for (std::size_t column = 0; column < dialect().columns; ++column)
      index.top.emplace_back(cells.text(0, column));
  }

  void index_shared_files(std::vector<FileIndex>& all) const {
    std::vector<std::uint64_t> starts{0};  // of each file's stretches, end to end
    for (const FileIndex& index : all)
      starts.push_back(starts.back() + (index.is_shared ? index.stretches : 0));
    const std::vector<BlockGuess> guesses = joined_from_each(ranks_, [&] {
      std::vector<BlockGuess> own;
      for (Range rest = ranks_.share(starts.back()); rest.size() > 0;) {
        const std::size_t file = std::ranges::upper_bound(starts, rest.begin) - starts.begin() - 1;
        const Range stretches{rest.begin - starts[file], std::min(rest.end, starts[file + 1]) - starts[file]};
        std::ranges::copy(guess_blocks(files_.open(file), all[file].begin, stretches, dialect(), execution_),
                          std::back_inserter(own));
        rest.begin += stretches.size();
      }
      return own;
    });
    all = share_out(ranks_, all.size(), [&](std::size_t file) {
      FileIndex index = all[file];
      if (index.is_shared)
        settle(files_.open(file), std::span(guesses).subspan(starts[file], index.stretches), index);
      return index;
    });
  }

  const TextFiles& files_;
  const Ranks& ranks_;
  const Execution& execution_;
  Start start_;
};

}  // namespace

TableIndex index_table(const TextFiles& files, const Opening& opening) {
  return TableIndexer(files, opening).index();
}

}  // namespace clustcmp

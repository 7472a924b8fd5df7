#include "formats/text/text_table.hpp"

#include "formats/pack.hpp"
#include "formats/text/spaced_words.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Dialect, separator, columns)
CLUSTCMP_PACKED(Layout, dialect, begin, first_line, holds_name, header_above, unclear_title)
CLUSTCMP_PACKED(TextBlock, begin, end, rows, is_regular, file)
CLUSTCMP_PACKED(TextTable::Top, block, cells)
CLUSTCMP_PACKED(TextTable::Index, layout, blocks, tops)

TextTable::TextTable(const Opening& opening, std::shared_ptr<const TextFiles> files)
    : files_(std::move(files)) {
  if (opening.layout.empty()) {
    survey(opening);
  } else {
    index_ = unpack_as<Index>(opening.layout);
  }
}

std::string TextTable::packed_index() const { return pack(index_); }

void TextTable::survey(const Opening& opening) {
  std::string preamble;
  Cells cells;
  for (std::size_t number = 0; number < files_->size(); ++number) {
    const TextFile file = files_->open(number);
    if (file.size() == 0) continue;  // jobs that write a file per task leave some empty
    const std::uint64_t begin = first_row_of(file, opening, preamble);
    const Dialect& dialect = index_.layout.dialect;
    const std::vector<TextBlock> blocks = find_blocks(file, begin, dialect, opening.execution);
    if (blocks.empty()) continue;
    Top& top = index_.tops.emplace_back(Top{index_.blocks.size()});
    split_block(file, blocks.front(), dialect, cells);
    for (std::size_t column = 0; column < dialect.columns; ++column)
      top.cells.emplace_back(cells.text(0, column));
    for (const TextBlock& block : blocks) index_.blocks.emplace_back(block).file = number;
  }
  if (index_.layout.first_line.empty()) throw Error(files_->name(0) + " is empty");
  if (index_.blocks.empty()) throw Error(description() + " holds no labels");
}

/// The first file sets the layout, and the `preamble` above its table, which later files may repeat.
std::uint64_t TextTable::first_row_of(const TextFile& file, const Opening& opening, std::string& preamble) {
  if (!preamble.empty() && file.read(0, preamble.size()) == preamble) return preamble.size();
  const Head head(read_head(file));
  try {
    if (!index_.layout.first_line.empty()) return later_begin(head, index_.layout);
    std::vector<std::string> names = opening.id_names;
    for (const std::optional<std::string>& name : opening.names) {
      if (name) names.push_back(*name);
    }
    const Dialect dialect = find_dialect(head, names, [&](const std::vector<std::string>& first_line) {
      return spaced_words(*files_, first_line, opening.execution);
    });
    index_.layout = find_layout(head, dialect, names, opening.options.header == false);
  } catch (const UnclearLine& line) {
    if (line.offset == file.size()) throw Error(file.name() + " holds no labels");
    file.fail(line.offset, line.problem);
  }
  preamble = file.read(0, index_.layout.begin);
  return index_.layout.begin;
}

std::string TextTable::description() const {
  return files_->size() == 1 ? files_->name(0) : files_->name(0) + " to " + files_->name(files_->size() - 1);
}

std::shared_ptr<TextTable::Cache> TextTable::cache() const {
  const std::scoped_lock lock(mutex_);
  std::erase_if(caches_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Cache>& known = caches_[std::this_thread::get_id()];
  std::shared_ptr<Cache> cache = known.lock();
  if (!cache) known = cache = std::make_shared<Cache>(*this);
  return cache;
}

const TextFile& TextTable::Cache::file(std::size_t number) {
  if (open_file_ != number || !file_) file_.emplace(table_.files_->open(number));
  open_file_ = number;
  return *file_;
}

const Cells& TextTable::Cache::cells(std::size_t block, bool is_only_reader) {
  if (auto* found = std::ranges::find(entries_, block, &Entry::block); found != entries_.end())
    return found->cells;
  const TextBlock& place = table_.index_.blocks[block];
  if (!is_only_reader) ++newest_;
  Entry& entry = entries_[newest_ % capacity];
  entry.block = SIZE_MAX;
  if (split_block(file(place.file), place, table_.index_.layout.dialect, entry.cells) ||
      entry.cells.rows() != place.rows)
    throw Error(table_.files_->name(place.file) + " changed while it was being read");
  entry.block = block;
  return entry.cells;
}

}  // namespace clustcmp

#include "formats/text/text_table.hpp"

#include "columns/reader_group.hpp"

namespace clustcmp {

std::shared_ptr<TextTable::Cache> TextTable::cache() const {
  const std::scoped_lock lock(mutex_);
  std::erase_if(caches_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Cache>& known = caches_[ReaderGroup::current()];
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
    throw_changed(table_.files_->name(place.file));
  entry.block = block;
  return entry.cells;
}

}  // namespace clustcmp

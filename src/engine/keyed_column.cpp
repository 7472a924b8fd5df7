#include "engine/keyed_column.hpp"

#include <algorithm>
#include <mutex>

#include "columns/scan.hpp"

namespace clustcmp {

KeyedColumn::KeyedColumn(ColumnPtr column, RowMap rows, const Execution& execution, const KeyedColumn* twin)
    : column_(std::move(column)),
      rows_(std::move(rows)),
      coder_(twin != nullptr ? twin->coder_ : std::make_shared<LabelCoder>(column_->type())),
      stored_coder_(coder_) {
  if (!rows_) return;
  const std::uint64_t size = column_->size();
  keys_.resize(size);
  std::mutex missing_mutex;
  scan(*column_, {0, size}, execution, [&] {
    return [&, read = stored_reader(*coder_)](Range items) {
      const LabelRun run = read(flat_box(size, items.begin, items.size()));
      std::visit([&](auto keys) { std::ranges::copy(keys, &keys_[items.begin]); }, run.keys);
      if (run.missing.empty()) return true;
      const std::scoped_lock lock(missing_mutex);
      missing_.resize(size);
      for (const std::uint32_t place : run.missing) missing_[items.begin + place] = true;
      return true;
    };
  });
}

KeyedColumn::Reader KeyedColumn::stored_reader(LabelEncoder& encoder) {
  return [this, keys = std::make_shared<KeyReader>(*column_, encoder)](const Box& box) {
    const AbsentChunks::Watch watch(absent_);
    return keys->read(box);
  };
}

void KeyedColumn::rename(const Renaming& renaming) {
  coder_ = std::make_shared<LabelCoder>(LabelType::exact_text);
  renamer_.emplace(renaming, *stored_coder_, *coder_);
}

KeyedColumn::Reader KeyedColumn::reader(LabelEncoder& encoder) {
  if (!rows_ && !renamer_) return stored_reader(encoder);
  Reader read = rows_ ? held_reader() : stored_reader(*stored_coder_);
  const bool is_foreign = &encoder != coder_.get() && is_text(coder_->type());
  if (!renamer_ && !is_foreign) return read;
  return [this, &encoder, is_foreign, read = std::move(read), keys = Buffer<Key>(),
          run_of_item = std::vector<ClusterId>()](const Box& box) mutable {
    const LabelRun run = read(box);
    Buffer<Key> runs = keys_of_runs(run.keys, run.missing, run_of_item);
    if (renamer_) renamer_->rename(runs);
    if (is_foreign) runs = text_keys(coder_->spell(runs), {0, runs.size()}, encoder);
    keys.resize(run_of_item.size());
    std::ranges::transform(run_of_item, keys.begin(),
                           [&](ClusterId own) { return own == no_cluster ? 0 : runs[own]; });
    return LabelRun{std::span<const Key>(keys), run.missing};
  };
}

KeyedColumn::Reader KeyedColumn::held_reader() const {
  return [this, keys = Buffer<Key>(), missing = std::vector<std::uint32_t>()](const Box& box) mutable {
    constexpr std::size_t ahead = 64;
    const auto rows = std::span(*rows_).subspan(box.item(0), box.size());
    keys.resize(rows.size());
    missing.clear();
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      if (i + ahead < rows.size() && rows[i + ahead] != no_row) __builtin_prefetch(&keys_[rows[i + ahead]]);
      keys[i] = rows[i] == no_row ? 0 : keys_[rows[i]];
      if (rows[i] == no_row || (!missing_.empty() && missing_[rows[i]])) missing.push_back(i);
    }
    return LabelRun{std::span<const Key>(keys), missing};
  };
}

CountReader::CountReader(KeyedColumn& counts) : column_(counts), read_(counts.reader()) {
  if (is_text(counts.coder().type()))
    throw Error(counts.column().description() +
                " holds text or mixed types; store the counts as integers of one type");
}

std::span<const Count> CountReader::read(const Box& box, std::span<const std::uint32_t> dropped) {
  const auto refuse = [&](std::size_t place, const std::string& problem) {
    const std::uint64_t item = column_.rows() ? (*column_.rows())[box.item(place)] : box.item(place);
    throw ItemError(column_.column().description(), item,
                    {place, problem + "; counts are whole numbers, 0 or more"});
  };
  const LabelRun run = read_(box);
  const auto offset = static_cast<Count>(column_.coder().offset());
  counts_.resize(size(run.keys));
  const auto convert = [&](auto keys) {
    std::ranges::transform(keys, counts_.begin(), [&](Key key) { return static_cast<Count>(key) + offset; });
  };
  std::visit(convert, run.keys);
  for (const std::uint32_t place : run.missing) {
    if (!std::ranges::binary_search(dropped, place)) refuse(place, "the count is missing");
    counts_[place] = 0;
  }
  if (offset != 0) return counts_;
  const auto negative =
      std::ranges::find_if(counts_, [](Count count) { return static_cast<Key>(count) < 0; });
  if (negative != counts_.end())
    refuse(negative - counts_.begin(), "the count is " + std::to_string(static_cast<Key>(*negative)));
  return counts_;
}

}  // namespace clustcmp

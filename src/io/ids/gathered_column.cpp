#include "io/ids/gathered_column.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "clustcmp/core/base/limits.hpp"

namespace clustcmp {
namespace {

struct WholeColumn {
  Buffer<Key> keys;
  std::vector<bool> missing;  // empty if no label is
};

WholeColumn read_whole(const LabelColumn& column, LabelCoder& coder, const Execution& execution) {
  constexpr std::uint64_t grain = std::uint64_t{1} << 16;
  const std::uint64_t size = column.size();
  std::vector<std::uint64_t> borders{0};
  while (borders.back() + grain < size)
    borders.push_back(std::min(size, column.next_border(borders.back() + grain)));
  borders.push_back(size);

  WholeColumn whole{Buffer<Key>(size)};
  std::mutex missing_mutex;
  std::vector<std::unique_ptr<LabelReader>> readers(execution.threads());
  execution.for_each(borders.size() - 1, [&](std::size_t task, unsigned worker) {
    if (!readers[worker]) readers[worker] = column.reader(coder);
    for (std::uint64_t first = borders[task]; first < borders[task + 1]; first += grain) {
      const LabelRun run = readers[worker]->read(first, std::min(grain, borders[task + 1] - first));
      std::visit([&](auto keys) { std::ranges::copy(keys, &whole.keys[first]); }, run.keys);
      if (run.missing.empty()) continue;
      const std::scoped_lock lock(missing_mutex);
      whole.missing.resize(size);
      for (const std::uint32_t place : run.missing) whole.missing[first + place] = true;
    }
  });
  return whole;
}

class GatheringReader final : public LabelReader {
 public:
  GatheringReader(std::shared_ptr<const WholeColumn> source, std::span<const std::uint32_t> rows)
      : source_(std::move(source)), rows_(rows) {}

  LabelRun read(std::uint64_t first, std::size_t count) override {
    constexpr std::size_t ahead = 64;
    const auto rows = rows_.subspan(first, count);
    const Key* const source = source_->keys.data();
    keys_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + ahead < count) __builtin_prefetch(source + rows[i + ahead]);
      keys_[i] = source[rows[i]];
    }
    missing_.clear();
    for (std::uint32_t i = 0; i < count && !source_->missing.empty(); ++i) {
      if (source_->missing[rows[i]]) missing_.push_back(i);
    }
    return {std::span<const Key>(keys_), missing_};
  }

 private:
  std::shared_ptr<const WholeColumn> source_;
  std::span<const std::uint32_t> rows_;
  Buffer<Key> keys_;
  std::vector<std::uint32_t> missing_;
};

class GatheredColumn final : public LabelColumn {
 public:
  GatheredColumn(std::shared_ptr<const LabelColumn> source, std::shared_ptr<const Rows> rows,
                 Execution execution)
      : source_(std::move(source)), rows_(std::move(rows)), execution_(std::move(execution)) {}

  [[nodiscard]] std::string description() const override { return source_->description(); }
  [[nodiscard]] Shape shape() const override { return {rows_->size()}; }
  [[nodiscard]] LabelType type() const override { return source_->type(); }

  /// Readers that live at the same time and have one coder share the keys.
  [[nodiscard]] std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const WholeColumn> whole = wholes_[&coder].lock();
    if (!whole)
      wholes_[&coder] = whole = std::make_shared<WholeColumn>(read_whole(*source_, coder, execution_));
    return std::make_unique<GatheringReader>(std::move(whole), *rows_);
  }

 private:
  std::shared_ptr<const LabelColumn> source_;
  std::shared_ptr<const Rows> rows_;
  Execution execution_;
  mutable std::mutex mutex_;
  mutable std::map<const LabelCoder*, std::weak_ptr<const WholeColumn>> wholes_;
};

}  // namespace

std::shared_ptr<const LabelColumn> gathered(std::shared_ptr<const LabelColumn> source,
                                            std::shared_ptr<const Rows> rows, const Execution& execution) {
  return std::make_shared<GatheredColumn>(std::move(source), std::move(rows), execution);
}

Count count_others(const LabelColumn& counts, const Rows& rows, const Execution& execution) {
  LabelCoder coder(counts.type());
  WholeColumn whole = read_whole(counts, coder, execution);
  const WholeNumber offset = counts.type() == LabelType::unsigned_integer ? unsigned_key_offset : 0;
  std::vector<bool> left_out = std::move(whole.missing);
  left_out.resize(whole.keys.size());
  for (const std::uint32_t row : rows) left_out[row] = true;
  WholeNumber sum = 0;
  for (std::size_t row = 0; row < whole.keys.size(); ++row) {
    if (!left_out[row]) sum += std::max<WholeNumber>(whole.keys[row] + offset, 0);
  }
  return checked_items(sum);
}

}  // namespace clustcmp

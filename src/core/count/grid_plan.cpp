#include "core/count/grid_plan.hpp"

#include <algorithm>
#include <limits>

#include "clustcmp/core/base/radix_sort.hpp"
#include "core/count/tally.hpp"

namespace clustcmp {
namespace {

constexpr ClusterId longest_range = max_clusters / 4;  // so that it fits an axis with room at both ends
constexpr std::uint64_t bytes_per_cell = 48;           // in the store

/// A grid may take the memory that its cells would take in the store. Up to a cap it may also be
/// emptier, if clearing and scanning it costs less than hashing the entries.
std::uint64_t affordable_bytes(std::uint64_t cells, Workload workload) {
  constexpr std::uint64_t bytes_per_entry = 10;
  constexpr std::uint64_t floor = std::uint64_t{1} << 15;
  constexpr std::uint64_t cap = std::uint64_t{160} << 20;
  const WholeNumber for_all = WholeNumber{std::max(workload.seen, workload.announced)} * bytes_per_entry;
  const auto by_work = static_cast<std::uint64_t>(
      std::clamp<WholeNumber>(for_all * (workload.seen - workload.repeats) / workload.seen, floor, cap));
  return std::min(Grid::max_bytes, std::max(cells * bytes_per_cell, by_work));
}

KeyRange widened(KeyRange range, WholeNumber below, WholeNumber above) {
  return {static_cast<Key>(std::max<WholeNumber>(range.low - below, std::numeric_limits<Key>::min())),
          static_cast<Key>(std::min<WholeNumber>(range.high + above, std::numeric_limits<Key>::max()))};
}

/// A sample misses the outermost keys, so its range gets a thin margin.
KeyRange likely_range(const Keys& sample) {
  constexpr WholeNumber keys_per_margin = 512;
  const KeyRange range = range_of(sample);
  return widened(range, range.size() / keys_per_margin, range.size() / keys_per_margin);
}

constexpr std::size_t cached_index_keys = 1 << 16;

/// A range is quicker than an index, so it is chosen unless most of it would be empty.
bool suits_range(KeyRange range, std::size_t keys) {
  constexpr std::size_t free_places = 16;
  const std::size_t places_per_key = keys < cached_index_keys ? 2 : 32;
  return range.size() <= std::min<WholeNumber>(places_per_key * keys + free_places, longest_range);
}

/// One side's distinct keys. Indexing many is slow, so it keeps only their ends once they suit a range.
class SideKeys {
 public:
  SideKeys(std::span<const Key> in_grid, const CellStore& store, Key KeyedCell::*side)
      : in_grid_(in_grid), store_(store), side_(side) {
    for (const Key key : in_grid) insert(key);
  }

  [[nodiscard]] const Buffer<Key>& keys() const { return index_.keys(); }

  void insert(Key key) {
    if (is_range_) return;
    index_.insert(key);
    if (keys().size() < cached_index_keys) return;
    if (!range_) range_ = whole_range();
    is_range_ = suits_range(*range_, keys().size());
    if (!is_range_) return;
    index_.insert(range_->low);
    index_.insert(range_->high);
  }

 private:
  [[nodiscard]] KeyRange whole_range() const {
    KeyRange range = range_of(in_grid_.empty() ? keys() : in_grid_);
    std::ignore = store_.all_of([&](const KeyedCell& cell) {
      range = {std::min(range.low, cell.*side_), std::max(range.high, cell.*side_)};
      return true;
    });
    return range;
  }

  std::span<const Key> in_grid_;
  const CellStore& store_;
  Key KeyedCell::*side_;
  KeyIndex index_;
  std::optional<KeyRange> range_;
  bool is_range_ = false;
};

Axis axis_for(Buffer<Key> keys, const Execution& execution) {
  if (const KeyRange range = range_of(keys); suits_range(range, keys.size())) return Axis(range);
  radix_sort(keys, ascending_order, execution);
  return Axis(keys);
}

/// Gives a range room to spare at each end where it has outgrown `before`. Sorted keys do that again and
/// again, so the room grows with each widening until it doubles the range.
Axis with_room(Axis axis, const Axis& before, unsigned widenings) {
  const KeyRange range = axis.range();
  if (!axis.is_range()) return axis;
  constexpr std::array keys_per_spare_place{64, 16, 4, 1};
  const WholeNumber room =
      range.size() / keys_per_spare_place[std::min<std::size_t>(widenings, keys_per_spare_place.size() - 1)];
  return Axis(
      widened(range, range.low < before.range().low ? room : 0, range.high > before.range().high ? room : 0));
}

/// An index has no place for new keys, so it pays only once its keys have been seen to recur.
bool is_settled(const Axis& axis, Workload workload) {
  constexpr std::uint64_t entries_per_key = 8;
  return axis.is_range() || workload.missed >= entries_per_key * axis.size();
}

std::uint64_t bytes_of(const Axis& rows, const Axis& columns) {
  return std::uint64_t{rows.size()} * columns.size();
}

}  // namespace

std::unique_ptr<Grid> first_grid(const Block& block, Workload workload, const Execution& execution) {
  constexpr std::uint64_t items_per_long_run = 8;  // at least
  if (has_long_runs(block)) workload.repeats = workload.seen - workload.seen / items_per_long_run;
  const KeyRange rows = likely_range(block.reference);
  const KeyRange columns = likely_range(block.candidate);
  if (rows.size() > affordable_bytes(0, workload) / columns.size()) return nullptr;
  return std::make_unique<Grid>(Axis(rows), Axis(columns), execution);
}

Widening wider_grid(const CellStore& store, const Grid* current, Workload workload,
                    const Execution& execution) {
  // Long runs are hashed once each, which costs less than filling, widening and scanning a grid.
  constexpr std::uint64_t repeats_per_miss = 4;
  if (workload.repeats / repeats_per_miss > workload.missed) return {};
  const GridUse use = current != nullptr ? current->use() : GridUse();
  const std::uint64_t affordable = affordable_bytes(use.cells + store.size(), workload);
  SideKeys rows(use.rows, store, &KeyedCell::reference);
  SideKeys columns(use.columns, store, &KeyedCell::candidate);
  // A sparse table outgrows the grid within a few thousand cells. A few times as many tell by how much.
  constexpr std::uint64_t overrun = 4;
  const auto needed = [&] { return rows.keys().size() * columns.keys().size(); };
  std::uint64_t visited = 0;
  std::uint64_t fitting = 0;
  const bool has_all_keys = store.all_of([&](const KeyedCell& cell) {
    rows.insert(cell.reference);
    columns.insert(cell.candidate);
    ++visited;
    if (needed() <= affordable) fitting = visited;
    return visited <= overrun * fitting &&
           std::max(rows.keys().size(), columns.keys().size()) <= max_clusters;
  });
  if (needed() > affordable) return {nullptr, (needed() - affordable) / bytes_per_cell};
  if (!has_all_keys) return {};

  // If new keys keep coming they are likely to fill the gaps, as when threads read parts of a sorted file.
  const KeyRange row_range = range_of(rows.keys());
  const KeyRange column_range = range_of(columns.keys());
  const bool whole_ranges =
      workload.widenings >= 2 &&
      row_range.size() <= std::min<std::uint64_t>(affordable, longest_range) / column_range.size();
  Axis row_axis = whole_ranges ? Axis(row_range) : axis_for(rows.keys(), execution);
  Axis column_axis = whole_ranges ? Axis(column_range) : axis_for(columns.keys(), execution);
  if (bytes_of(row_axis, column_axis) > affordable) return {};
  if (!is_settled(row_axis, workload) || !is_settled(column_axis, workload)) return {};
  if (current != nullptr) {
    Axis roomy_rows = with_room(row_axis, current->rows(), workload.widenings);
    Axis roomy_columns = with_room(column_axis, current->columns(), workload.widenings);
    if (bytes_of(roomy_rows, roomy_columns) <= std::min(2 * affordable, Grid::max_bytes)) {
      row_axis = std::move(roomy_rows);
      column_axis = std::move(roomy_columns);
    }
  }
  return {std::make_unique<Grid>(std::move(row_axis), std::move(column_axis), execution)};
}

}  // namespace clustcmp

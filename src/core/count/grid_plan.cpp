#include "core/count/grid_plan.hpp"

#include <algorithm>
#include <limits>

#include "clustcmp/core/radix_sort.hpp"

namespace clustcmp {
namespace {

/// A grid may take the memory that its cells would take in the store. Up to a cap it may also be
/// emptier, once clearing and scanning it costs no more than hashing the entries so far did.
std::uint64_t affordable_bytes(std::uint64_t cells, std::uint64_t entries) {
  constexpr std::uint64_t bytes_per_cell = 48;
  constexpr std::uint64_t bytes_per_entry = 16;
  constexpr std::uint64_t cap = std::uint64_t{128} << 20;
  return std::min(Grid::max_bytes,
                  std::max(cells * bytes_per_cell, std::min(cap, entries * bytes_per_entry)));
}

/// A range is quicker than an index, so it is chosen unless most of it would be empty. It gets room to
/// spare at each end where the keys have outgrown `before`, as sorted keys keep doing.
Axis axis_for(Buffer<Key> keys, const Axis* before, const Execution& execution) {
  const KeyRange range = range_of(keys);
  if (range.size() > std::min<WholeNumber>(2 * keys.size() + 16, max_clusters / 2)) {
    radix_sort(keys, ascending_order, execution);
    return Axis(keys);
  }
  const auto spare = [&](bool outgrown) { return outgrown ? range.size() / 4 : 0; };
  const auto as_key = [](WholeNumber key) {
    return static_cast<Key>(
        std::clamp<WholeNumber>(key, std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max()));
  };
  return Axis(KeyRange{as_key(range.low - spare(before != nullptr && range.low < before->range().low)),
                       as_key(range.high + spare(before != nullptr && range.high > before->range().high))});
}

}  // namespace

std::unique_ptr<Grid> first_grid(const Block& block) {
  const KeyRange rows = range_of(block.reference);
  const KeyRange columns = range_of(block.candidate);
  if (rows.size() > affordable_bytes(0, size(block.reference)) / columns.size()) return nullptr;
  return std::make_unique<Grid>(Axis(rows), Axis(columns), Execution());
}

std::unique_ptr<Grid> wider_grid(const CellStore& store, const Grid* current, std::uint64_t entries,
                                 const Execution& execution) {
  const GridUse use = current != nullptr ? current->use() : GridUse();
  const std::uint64_t affordable = affordable_bytes(use.cells + store.size(), entries);
  KeyIndex rows;
  KeyIndex columns;
  for (const Key key : use.rows) rows.insert(key);
  for (const Key key : use.columns) columns.insert(key);
  // For a sparse table this stops after a few thousand cells.
  const bool fits = store.all_of([&](const KeyedCell& cell) {
    rows.insert(cell.reference);
    columns.insert(cell.candidate);
    return rows.keys().size() * columns.keys().size() <= affordable &&
           std::max(rows.keys().size(), columns.keys().size()) <= max_clusters;
  });
  if (!fits) return nullptr;

  Axis row_axis = axis_for(rows.keys(), current != nullptr ? &current->rows() : nullptr, execution);
  Axis column_axis = axis_for(columns.keys(), current != nullptr ? &current->columns() : nullptr, execution);
  if (std::uint64_t{row_axis.size()} * column_axis.size() > affordable) return nullptr;
  return std::make_unique<Grid>(std::move(row_axis), std::move(column_axis), execution);
}

}  // namespace clustcmp

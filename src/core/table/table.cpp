#include "clustcmp/core/table/table.hpp"

#include <algorithm>
#include <mutex>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"
#include "core/table/narrow_kernels.hpp"

namespace clustcmp {
namespace {

/// Removes the labels of the clusters without items, and says where the others go.
ClusterMap drop_empty(Labels& labels, std::span<const Count> sizes) {
  Labels kept = labels.empty_like();
  ClusterMap map{Buffer<ClusterId>(sizes.size(), no_cluster)};
  for (ClusterId cluster = 0; cluster < sizes.size(); ++cluster) {
    if (sizes[cluster] == 0) continue;
    map.places[cluster] = map.size++;
    kept.append(labels, cluster);
  }
  labels = std::move(kept);
  return map;
}

bool has_empty(std::span<const Count> sizes) { return std::ranges::find(sizes, 0) != sizes.end(); }

}  // namespace

Table::Table(LabelledCounts counts, const Execution& execution) : parts_(std::move(counts)) {
  sum_margins(execution);
  if (items_ == 0) throw Error("there are no items to compare");
  if (!has_empty(row_sizes_) && !has_empty(column_sizes_)) return;
  const ClusterMap row_map = drop_empty(parts_.reference, row_sizes_);
  const ClusterMap column_map = drop_empty(parts_.candidate, column_sizes_);
  parts_.counts = regroup(std::move(parts_.counts), row_map, column_map, execution);
  sum_margins(execution);
}

void Table::sum_margins(const Execution& execution) {
  const MatrixArrays<Count>& arrays = counts().arrays();
  row_sizes_.resize(rows());
  column_sizes_.assign(columns(), 0);

  // One task adds the listed cells to the columns, while the others take ranges of rows.
  constexpr std::size_t task_bytes = std::size_t{8} << 20;
  constexpr std::size_t most_task_rows = 1 << 24;  // so that their bytes add up within 32 bits
  const std::size_t bytes = arrays.narrow.size() + arrays.weights.size() * sizeof(Count);
  const std::size_t grain = std::min<std::size_t>(rows() / (bytes / task_bytes + 1) + 1, most_task_rows);
  const std::size_t row_tasks = divide_up(rows(), grain);
  Buffer<Count> narrow_sums(arrays.narrow.empty() ? 0 : columns(), 0);
  WholeNumber items = 0;
  std::mutex totals_mutex;
  cells_ = arrays.columns.size();

  const auto sum_rows = [&](ClusterId begin, ClusterId end) {
    Buffer<std::uint32_t> sums(narrow_sums.size(), 0);
    WholeNumber task_items = 0;
    std::uint64_t narrow_cells = 0;
    for (ClusterId i = begin; i < end; ++i) {
      const RowView<Count> cells = row(i);
      WholeNumber size = 0;
      if (!cells.narrow.empty()) {
        size = add_to_columns(cells.narrow, sums.data());
        narrow_cells += count_nonzero(cells.narrow);
      }
      for (const Count count : cells.weights) size += count;
      row_sizes_[i] = static_cast<Count>(size);
      task_items += size;
    }
    const std::scoped_lock lock(totals_mutex);
    for (std::size_t column = 0; column < sums.size(); ++column) narrow_sums[column] += sums[column];
    items += task_items;
    cells_ += narrow_cells;
  };
  const auto sum_listed_columns = [&] {
    constexpr std::size_t ahead = 32;
    for (std::size_t i = 0; i < arrays.columns.size(); ++i) {
      if (i + ahead < arrays.columns.size()) __builtin_prefetch(&column_sizes_[arrays.columns[i + ahead]], 1);
      column_sizes_[arrays.columns[i]] += arrays.weights[i];
    }
  };
  (bytes < task_bytes ? Execution() : execution).for_each(row_tasks + 1, [&](std::size_t task, unsigned) {
    if (task == 0) return sum_listed_columns();
    sum_rows((task - 1) * grain, std::min<std::size_t>(task * grain, rows()));
  });
  for (std::size_t column = 0; column < narrow_sums.size(); ++column)
    column_sizes_[column] += narrow_sums[column];
  items_ = checked_items(items);
}

}  // namespace clustcmp

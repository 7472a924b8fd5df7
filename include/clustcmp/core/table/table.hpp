#pragma once

#include <span>

#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/labels/labels.hpp"
#include "clustcmp/core/table/matrix.hpp"

namespace clustcmp {

/// Counts under their labels, in label order: what ranks merge, and what a Table is made from.
struct LabelledCounts {
  Labels reference;
  Labels candidate;
  Matrix<Count> counts;
};

/// The contingency table: a row per reference cluster and a column per candidate cluster, none empty.
class Table {
 public:
  /// Drops the clusters that have no item. Throws Error if no item is left, or more than max_items.
  explicit Table(LabelledCounts counts, const Execution& execution = Execution());

  [[nodiscard]] const Matrix<Count>& counts() const { return parts_.counts; }
  [[nodiscard]] const Labels& reference() const { return parts_.reference; }
  [[nodiscard]] const Labels& candidate() const { return parts_.candidate; }
  [[nodiscard]] ClusterId rows() const { return counts().rows(); }
  [[nodiscard]] ClusterId columns() const { return counts().columns(); }
  [[nodiscard]] RowView<Count> row(ClusterId row) const { return counts().row(row); }
  [[nodiscard]] std::span<const Count> row_sizes() const { return row_sizes_; }
  [[nodiscard]] std::span<const Count> column_sizes() const { return column_sizes_; }
  [[nodiscard]] Count items() const { return items_; }
  /// The number of non-empty cells.
  [[nodiscard]] std::uint64_t cells() const { return cells_; }

  /// Calls `visit(row, column, count)` for each non-empty cell, in order.
  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (ClusterId i = 0; i < rows(); ++i)
      row(i).for_each([&](ClusterId j, Count count) { visit(i, j, count); });
  }

 private:
  void sum_margins(const Execution& execution);

  LabelledCounts parts_;
  Buffer<Count> row_sizes_;
  Buffer<Count> column_sizes_;
  Count items_ = 0;
  std::uint64_t cells_ = 0;
};

}  // namespace clustcmp

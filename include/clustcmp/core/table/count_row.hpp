#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/table/row_view.hpp"

namespace clustcmp {

/// The bytes that a listed cell takes.
inline constexpr std::size_t listed_cell_bytes = sizeof(ClusterId) + sizeof(Count);

/// True if a byte per column takes less room than listing so many cells.
[[nodiscard]] constexpr bool narrow_is_smaller(std::size_t cells, ClusterId column_count) {
  return cells * listed_cell_bytes > column_count;
}

/// New places for a row's columns, which keep their order. One that holds no cell may go to no_cluster.
class ColumnMove {
 public:
  explicit ColumnMove(Buffer<ClusterId> places);

  [[nodiscard]] ClusterId operator[](ClusterId column) const { return places_[column]; }
  /// Copies a narrow row's bytes to their new places in `to`, which is all 0.
  void copy(std::span<const std::uint8_t> from, std::uint8_t* to) const;

 private:
  struct Stretch {
    ClusterId first = 0;
    ClusterId length = 0;
  };

  Buffer<ClusterId> places_;
  std::vector<Stretch> stretches_;  // columns that stay neighbours; empty if there are too many to pay
};

/// Scratch space for making one row of counts from others. Each result is valid until the next call,
/// and no argument may be an earlier result of the same object.
class CountRow {
 public:
  explicit CountRow(ClusterId column_count) : column_count_(column_count) {}

  /// The row in whichever form is smaller. The form follows from the cells alone.
  [[nodiscard]] RowView<Count> smallest_form(const RowView<Count>& row) {
    return row.narrow.empty() && !narrow_is_smaller(row.columns.size(), column_count_) ? row : reformed(row);
  }

  /// The cell by cell sum of two rows.
  [[nodiscard]] RowView<Count> sum(const RowView<Count>& left, const RowView<Count>& right);

  /// The row with its columns in their new places.
  [[nodiscard]] RowView<Count> moved(const RowView<Count>& row, const ColumnMove& move);

 private:
  [[nodiscard]] RowView<Count> reformed(const RowView<Count>& row);
  [[nodiscard]] RowView<Count> sum_of_lists(const RowView<Count>& left, const RowView<Count>& right);
  void clear();
  void list(ClusterId column, Count count);
  [[nodiscard]] RowView<Count> view() const { return {narrow_, columns_, counts_}; }

  ClusterId column_count_;
  std::vector<std::uint8_t> narrow_;
  std::vector<ClusterId> columns_;
  std::vector<Count> counts_;
  std::vector<ClusterId> carries_;
};

}  // namespace clustcmp

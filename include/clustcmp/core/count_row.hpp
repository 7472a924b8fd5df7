#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/row_view.hpp"

namespace clustcmp {

/// The bytes that a listed cell takes.
inline constexpr std::size_t listed_cell_bytes = sizeof(ClusterId) + sizeof(Count);

/// Scratch space for making one row of counts from others. Each result is valid until the next call,
/// and no argument may be an earlier result of the same object.
class CountRow {
 public:
  explicit CountRow(ClusterId column_count) : column_count_(column_count) {}

  /// The row in whichever form is smaller. The form follows from the cells alone.
  [[nodiscard]] RowView<Count> smallest_form(const RowView<Count>& row);

  /// The cell by cell sum of two rows.
  [[nodiscard]] RowView<Count> sum(const RowView<Count>& left, const RowView<Count>& right);

  /// The row with each column j moved to `new_columns[j]`, which must ascend with j. A column that
  /// holds no cell may have no_cluster there.
  [[nodiscard]] RowView<Count> moved(const RowView<Count>& row, std::span<const ClusterId> new_columns);

 private:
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

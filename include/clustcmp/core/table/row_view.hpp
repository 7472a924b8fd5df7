#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// The largest count that a row's narrow array holds.
inline constexpr Count max_narrow = 255;

/// One row's map from column to weight, in two parts that share no cell: a byte per column, and a
/// sorted list. A sparse row, or one of real weights, has the list alone. A full row keeps its small
/// counts as bytes and lists exactly those above max_narrow.
template <class Weight>
struct RowView {
  std::span<const std::uint8_t> narrow;  // empty, or one per column: 0 where the cell is empty or listed
  std::span<const ClusterId> columns;    // ascending
  std::span<const Weight> weights;       // of `columns`, all positive

  /// Calls `visit(column, weight)` for each non-empty cell, in column order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    std::size_t listed = 0;
    for (ClusterId column = 0; column < narrow.size(); ++column) {
      if (narrow[column] != 0) {
        visit(column, static_cast<Weight>(narrow[column]));
      } else if (listed < columns.size() && columns[listed] == column) {
        visit(column, weights[listed++]);
      }
    }
    for (; listed < columns.size(); ++listed) visit(columns[listed], weights[listed]);
  }

  /// A cell's weight, or 0 if it is empty.
  [[nodiscard]] Weight at(ClusterId column) const {
    if (!narrow.empty() && narrow[column] != 0) return static_cast<Weight>(narrow[column]);
    const auto place = std::lower_bound(columns.begin(), columns.end(), column);
    return place != columns.end() && *place == column ? weights[place - columns.begin()] : Weight{};
  }
};

}  // namespace clustcmp

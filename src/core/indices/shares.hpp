#pragma once

#include <algorithm>
#include <cstddef>

#include "clustcmp/core/base/types.hpp"

// The sums of the pass in share_sums.cpp.
namespace clustcmp::shares {

// Plain sums run over at most this many cells or rows, which bounds their rounding errors.
inline constexpr std::size_t stretch = 2048;

/// Sums over some cells n of a row of size a, each in a column of size b.
struct RowShares {
  double of_column = 0;          // n / b
  double of_column_squared = 0;  // (n / b)^2
  double of_row_squared = 0;     // (n / a)^2
  double precision = 0;          // n^2 / b
  double best_overlap = 0;       // the largest n / (a + b)
  Count largest = 0;             // the largest n

  void operator+=(const RowShares& other) {
    of_column += other.of_column;
    of_column_squared += other.of_column_squared;
    of_row_squared += other.of_row_squared;
    precision += other.precision;
    best_overlap = std::max(best_overlap, other.best_overlap);
    largest = std::max(largest, other.largest);
  }
};

/// Sums over some cells n of one column, each in a row of size a.
struct ColumnShares {
  double of_row = 0;          // n / a
  double of_row_squared = 0;  // (n / a)^2
  Count largest = 0;

  void operator+=(const ColumnShares& other) {
    of_row += other.of_row;
    of_row_squared += other.of_row_squared;
    largest = std::max(largest, other.largest);
  }
};

/// Sums over whole rows and whole columns.
template <class Sum>
struct Totals {
  Count row_maxima = 0;
  Count column_maxima = 0;
  Sum precision{};
  Sum recall{};
  Sum best_f{};
  Sum plain{};
  Sum by_cluster{};
  Sum by_class{};

  void add_row(const RowShares& row, double size) {
    row_maxima += row.largest;
    precision += row.precision;
    recall += size * row.of_row_squared;
    best_f += 2 * size * row.best_overlap;
    plain += row.precision * (1 / size);
    by_cluster += row.of_column_squared / row.of_column;
  }

  void add_column(const ColumnShares& column) {
    column_maxima += column.largest;
    by_class += column.of_row_squared / column.of_row;
  }

  template <class OtherSum>
  void operator+=(const Totals<OtherSum>& other) {
    row_maxima += other.row_maxima;
    column_maxima += other.column_maxima;
    precision += other.precision;
    recall += other.recall;
    best_f += other.best_f;
    plain += other.plain;
    by_cluster += other.by_cluster;
    by_class += other.by_class;
  }
};

}  // namespace clustcmp::shares

#pragma once

#include <algorithm>

#include "core/narrow_kernels.hpp"

namespace clustcmp {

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

/// A value for each byte of a stretch of a narrow row.
struct NarrowColumns {
  const double* inverse_sizes;  // 1 / b
  double* of_row;               // the sum of n / a
  double* of_row_squared;       // the sum of (n / a)^2
  std::uint8_t* largest;
};

/// Adds the bytes to their columns' sums and returns the row's. Every instruction set gives the same bits.
[[nodiscard]] RowShares add_narrow_shares(NarrowSpan bytes, double row_size, const NarrowColumns& columns);

}  // namespace clustcmp

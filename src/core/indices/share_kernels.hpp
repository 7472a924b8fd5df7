#pragma once

#include "core/indices/shares.hpp"
#include "core/table/narrow_kernels.hpp"

namespace clustcmp {

/// A value for each byte of a stretch of a narrow row.
struct NarrowColumns {
  const double* inverse_sizes;  // 1 / b
  double* of_row;               // the sum of n / a
  double* of_row_squared;       // the sum of (n / a)^2
  std::uint8_t* largest;
};

/// Adds the bytes to their columns' sums and returns the row's. Every instruction set gives the same bits.
[[nodiscard]] shares::RowShares add_narrow_shares(NarrowSpan bytes, double row_size,
                                                  const NarrowColumns& columns);

}  // namespace clustcmp

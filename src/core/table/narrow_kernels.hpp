#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/base/types.hpp"

// Vector loops over the byte counters of narrow rows.
namespace clustcmp {

using NarrowSpan = std::span<const std::uint8_t>;

[[nodiscard]] std::size_t count_nonzero(NarrowSpan bytes);

/// Writes the places of the bytes that are not 0, in order.
void find_nonzero(NarrowSpan bytes, ClusterId* places);

/// Writes left + right, modulo 256, to `sum` (which may be `left`), and appends the places that wrapped to
/// `carries`.
void add_narrow(NarrowSpan left, NarrowSpan right, std::uint8_t* sum, std::vector<ClusterId>& carries);

/// Sets each byte's bits in its column's mark.
void mark_columns(NarrowSpan bytes, std::uint8_t* marks);

/// Adds each byte to its column's sum, and returns the sum of the bytes.
Count add_to_columns(NarrowSpan bytes, std::uint32_t* column_sums);

}  // namespace clustcmp

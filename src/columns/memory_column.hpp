#pragma once

#include "columns/stored_array.hpp"

namespace clustcmp {

/// Views an array in memory, which the caller keeps alive. Strides are in bytes, and wrap around if they are
/// negative. Elements that are consecutive and aligned are read in place, and others a box at a time.
[[nodiscard]] ColumnPtr memory_column(ArrayHeader header, const void* data, Shape strides);

}  // namespace clustcmp

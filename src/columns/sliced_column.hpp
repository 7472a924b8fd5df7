#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// Part of an array. `slice` is as between NumPy's brackets, without steps: "5:45,:,10:". Throws Error if it
/// is not, or does not fit the array.
[[nodiscard]] ColumnPtr sliced_column(ColumnPtr array, const std::string& slice);

}  // namespace clustcmp

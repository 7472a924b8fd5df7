#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// 0 where a value is 0, false or missing, and 1 elsewhere. Any other word is an error when it is read.
[[nodiscard]] ColumnPtr flag_column(ColumnPtr values);

}  // namespace clustcmp

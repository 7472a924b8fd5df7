#pragma once

#include "columns/column.hpp"

// One or more columns end to end. Their types may differ, and a reader has one of them open at a time.

namespace clustcmp {

/// Each part is whole rows of `shape`.
[[nodiscard]] ColumnPtr stacked_column(std::vector<ColumnPtr> parts, Shape shape, std::string description);

/// Each part is a file. Throws Error unless they agree in all dimensions but the first.
/// If they `may_differ` in other dimensions and do, the column is flat.
[[nodiscard]] ColumnPtr stacked_files(std::vector<ColumnPtr> parts, std::string description,
                                      bool may_differ = false);

}  // namespace clustcmp

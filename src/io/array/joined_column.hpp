#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clustcmp/io/label_column.hpp"

namespace clustcmp {

using ColumnParts = std::vector<std::unique_ptr<LabelColumn>>;

/// The shape of `parts` when they are stacked along the first dimension. Throws Error if they do not fit.
[[nodiscard]] Shape stacked_shape(const ColumnParts& parts);

/// One or more columns end to end, each of them whole rows of `shape`. Their types may differ. A reader
/// has one part open at a time.
[[nodiscard]] std::unique_ptr<LabelColumn> join_columns(ColumnParts parts, Shape shape,
                                                        std::string description);

}  // namespace clustcmp

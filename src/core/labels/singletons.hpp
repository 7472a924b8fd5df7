#pragma once

#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// Gives each item of the last rows, from `kept_rows` on, a row of its own under the same label, and likewise
/// for columns.
[[nodiscard]] LabelledCounts split_singletons(const LabelledCounts& counts, ClusterId kept_rows,
                                              ClusterId kept_columns);

}  // namespace clustcmp

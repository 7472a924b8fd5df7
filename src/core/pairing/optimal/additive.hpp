#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// If nearly every weight is a row's part plus a column's part, starts the columns' duals at their parts.
/// Nearly all cells are then tight. Any duals are a valid start, so a wrong guess costs only time.
template <class Weight>
void start_from_column_parts(const Problem<Weight>& problem);

}  // namespace clustcmp

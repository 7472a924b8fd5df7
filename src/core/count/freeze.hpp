#pragma once

#include "clustcmp/core/count/counter.hpp"
#include "core/count/grid.hpp"

// From the mutable counters to rows in key order.
namespace clustcmp {

/// Sorts distinct cells into rows, which are all lists.
[[nodiscard]] KeyedCounts sort_into_rows(Buffer<KeyedCell> cells, const Execution& execution);

/// Adds a grid, which may be null, to such rows, and gives each row its smallest form.
[[nodiscard]] KeyedCounts combine(KeyedCounts listed, const Grid* grid);

}  // namespace clustcmp

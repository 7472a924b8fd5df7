#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

enum class Effort { bounded, unbounded };

/// Pairs each unpaired row, or brings its dual to 0, and returns true. With bounded effort it may instead
/// stop early, when that looks like taking dozens of passes over the graph.
///
/// The duals must cover the cells of the paired rows and equal the paired cells; afterwards that holds for
/// all rows. With unbounded effort no column becomes unsettled.
template <class Weight>
bool settle_rows(const Problem<Weight>& problem, Effort effort);

}  // namespace clustcmp

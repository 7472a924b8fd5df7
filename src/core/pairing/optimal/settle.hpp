#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

enum class Patience { limited, endless };

/// Pairs each unpaired row, or brings its dual to 0, and returns true. With limited patience it may instead
/// stop early, when that looks like taking dozens of passes over the graph.
///
/// The duals must cover the cells of the paired rows and equal the paired cells; afterwards that holds for
/// all rows. With endless patience no column becomes unsettled.
template <class Weight>
bool settle_rows(const Market<Weight>& market, Patience patience);

}  // namespace clustcmp

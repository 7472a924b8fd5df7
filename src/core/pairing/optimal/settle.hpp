#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Pairs each unpaired row, or brings its dual to 0. The duals must cover the cells of the paired rows and
/// equal the paired cells; afterwards that holds for all rows. A paired column stays paired, and the dual of
/// a free one does not change.
template <class Weight>
void settle_rows(const Market<Weight>& market);

}  // namespace clustcmp

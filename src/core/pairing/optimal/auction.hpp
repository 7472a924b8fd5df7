#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Moves the duals close to their final values, and keeps the pairs that are tight under them, so that the
/// market is fit for settle_rows.
template <class Weight>
void estimate_by_auction(const Market<Weight>& market);

}  // namespace clustcmp

#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Pairs as many of the rows that have a dual as the tight cells allow. A paired column stays paired.
template <class Weight>
void match_tight_cells(const Problem<Weight>& problem);

}  // namespace clustcmp

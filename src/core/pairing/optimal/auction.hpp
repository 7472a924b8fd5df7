#pragma once

#include <functional>

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Moves the duals close to their final values, keeps the pairs that are tight under them, and calls
/// `finish`. If that returns false, it tries again from closer by. Returns false if no attempt has finished.
template <class Weight>
bool solve_by_auction(const Problem<Weight>& problem, const std::function<bool()>& finish);

}  // namespace clustcmp

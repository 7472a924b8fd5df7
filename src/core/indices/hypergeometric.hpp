#pragma once

#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// The mean of k ln(k / mean k), where k is the overlap of random sets of `a` and of `b` out of `n` items.
/// It takes at most a few hundred steps at any size.
[[nodiscard]] double expected_cell_information(Count a, Count b, Count n);

}  // namespace clustcmp

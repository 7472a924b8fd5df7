#pragma once

#include "clustcmp/core/pairing/centroid.hpp"
#include "io/line_up.hpp"

namespace clustcmp {

/// Collective. Reads the items once more, each rank its share, and adds the features of those that are in
/// the table to their two clusters. `items` has features, and `table` is on rank 0 alone.
[[nodiscard]] FeatureSums sum_features(const LinedUp& items, const std::optional<Table>& table,
                                       const Ranks& ranks, const Execution& execution);

}  // namespace clustcmp

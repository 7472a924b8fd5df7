#pragma once

#include "engine/join/join.hpp"

namespace clustcmp {

/// The features are far larger than the labels, so those are put in their order.
struct FeatureOrder {
  RowMap reference_rows;
  RowMap candidate_rows;
};

/// Collective. `sides` are the ids that join the reference with the candidate, if any. Throws if the features
/// lack an item that is compared, or may be in the order of either side.
[[nodiscard]] FeatureOrder line_up_features(const Plan& plan, const std::optional<JoinIds>& sides,
                                            std::span<const StorePtr> stores, const Run& run);

}  // namespace clustcmp

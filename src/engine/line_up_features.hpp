#pragma once

#include "engine/lined_up.hpp"

namespace clustcmp {

/// Collective. The features are far larger than the labels, so those are put in their order. Throws if the
/// features lack an item that is compared, or may be in the order of either side.
[[nodiscard]] ItemOrder line_up_features(const LinedUp& input, const Run& run);

}  // namespace clustcmp

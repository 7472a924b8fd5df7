#pragma once

#include "plan/survey.hpp"

namespace clustcmp {

/// Chooses the columns of features, and the side whose rows they follow. Features in a file of their own are
/// joined with a side that has ids, or else go by position. `plan` has the sides lined up, and gets any note.
[[nodiscard]] PlannedFeatures plan_features(Survey& survey, const OpenSource& source,
                                            const std::array<ChosenColumn, 2>& sides,
                                            const InputOptions& options, Plan& plan);

}  // namespace clustcmp

#pragma once

#include "clustcmp/core/labels/renaming.hpp"
#include "engine/request.hpp"
#include "engine/run.hpp"

namespace clustcmp {

/// Reads a table of two columns, from and to, for these `labels`. For one rank alone. Throws Error if a
/// label has two names, or an empty one. `by_value_beside` is as in SideRules.
[[nodiscard]] Renaming read_renaming(const Source& source, const Labels& labels,
                                     const std::optional<MissingWords>& by_value_beside, const Run& run);

}  // namespace clustcmp

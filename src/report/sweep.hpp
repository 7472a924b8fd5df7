#pragma once

#include <span>
#include <string>

#include "engine/result.hpp"

// Each takes at least one candidate, in order of their numbers of clusters, scored with_sweep_indices.

namespace clustcmp {

/// A row per candidate, with a column for each of `more_indices` besides the usual ones, then the picks.
[[nodiscard]] std::string sweep_text(std::span<const Result> candidates,
                                     std::span<const std::string> more_indices);

[[nodiscard]] std::string sweep_json(std::span<const Result> candidates);

/// The two chi curves against the number of clusters, with chi_gap's pick marked.
[[nodiscard]] std::string sweep_svg(std::span<const Result> candidates);

}  // namespace clustcmp

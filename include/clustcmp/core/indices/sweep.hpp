#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "clustcmp/core/score.hpp"

namespace clustcmp {

/// The indices that each pick a candidate: chi_gap the one where it is smallest, the others their largest.
inline constexpr std::array<std::string_view, 6> picking_indices{
    "chi_gap", "chi_index", "f_measure", "adjusted_rand", "mutual_information", "ami"};

/// The curves whose distance is chi_gap.
inline constexpr std::array<std::string_view, 2> chi_curves{"chi_by_cluster", "chi_by_class"};

/// Adds the two lists above to what `request` asks for.
[[nodiscard]] ScoreRequest with_sweep_indices(ScoreRequest request);

/// The place of the candidate that `index` picks, if it has a value for any. Values that differ only by
/// rounding tie, and a tie goes to the fewest clusters, then to the first. chi_gap passes over a
/// one-cluster candidate, for which it is always 0.
[[nodiscard]] std::optional<std::size_t> pick_candidate(std::span<const Scores* const> candidates,
                                                        std::string_view index);

}  // namespace clustcmp

#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "clustcmp/core/score.hpp"

namespace clustcmp {

/// The indices that always pick a candidate.
inline constexpr std::array<std::string_view, 6> picking_indices{
    "chi_gap", "chi_index", "f_measure", "adjusted_rand", "mutual_information", "ami"};

/// The curves whose distance is chi_gap.
inline constexpr std::array<std::string_view, 2> chi_curves{"chi_by_cluster", "chi_by_class"};

/// Those that pick: the ones `asked` for, and then the others above.
[[nodiscard]] std::vector<std::string> pickers(std::vector<std::string> asked);

/// Adds the two lists above to what `request` asks for.
[[nodiscard]] ScoreRequest with_sweep_indices(ScoreRequest request);

/// The place of the candidate with the best value of `index`, if it has a value for any. Values that differ
/// only by rounding tie, and a tie goes to the fewest clusters, then to the first. chi_gap passes over a
/// one-cluster candidate, for which it is always 0.
[[nodiscard]] std::optional<std::size_t> pick_candidate(std::span<const Scores* const> candidates,
                                                        std::string_view index);

}  // namespace clustcmp

#pragma once

#include "clustcmp/core/indices/comparison.hpp"

// The passes over a table that a Comparison runs at most once each.
namespace clustcmp {

[[nodiscard]] SideSizes sum_sizes(std::span<const Count> sizes, Count items);
[[nodiscard]] CountSums sum_counts(const Table& table, const Execution& execution);
[[nodiscard]] ShareSums sum_shares(const Table& table, const Execution& execution);

[[nodiscard]] ChiValues chi_values(const Table& table, const ShareSums& shares, const Execution& execution);

[[nodiscard]] Information information_of(const Table& table, double reference_entropy,
                                         double candidate_entropy, double joint_entropy,
                                         const Execution& execution);

[[nodiscard]] Information information_by_chance(std::span<const SizeGroup> reference,
                                                std::span<const SizeGroup> candidate, Count items,
                                                const Execution& execution);

}  // namespace clustcmp

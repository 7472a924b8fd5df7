#pragma once

#include "clustcmp/core/indices/registry.hpp"

// Each family's file holds its formulas and its rows of the registry.
namespace clustcmp {

[[nodiscard]] std::span<const IndexSpec> chi_indices();
[[nodiscard]] std::span<const IndexSpec> pair_counting_indices();
[[nodiscard]] std::span<const IndexSpec> information_indices();
[[nodiscard]] std::span<const IndexSpec> set_matching_indices();

// Every value is within one of these of the exact one, as docs/indices.md promises.
inline constexpr double absolute_precision = 1e-12;
inline constexpr double relative_precision = 1e-9;

inline constexpr IndexRange similarity{"0 to 1", 1};
inline constexpr IndexRange adjusted_similarity{"up to 1, 0 by chance", 1};
inline constexpr IndexRange distance{"0 to 1, lower is better", 0};
inline constexpr IndexRange unbounded_distance{"0 or more, lower is better", 0};
inline constexpr IndexRange statistic{"0 or more", std::nullopt};

/// An index's value: nothing where it is undefined.
using Value = std::optional<double>;

[[nodiscard]] inline Value ratio(double top, double bottom) { return bottom == 0 ? Value() : top / bottom; }

}  // namespace clustcmp

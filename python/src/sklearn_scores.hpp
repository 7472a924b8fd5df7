#pragma once

#include <array>
#include <string_view>

#include "clustcmp/core/indices/comparison.hpp"

// The variants that scikit-learn offers of indices in the registry. `average` is of the two entropies:
// "min", "geometric", "arithmetic" or "max".

namespace clustcmp::python {

[[nodiscard]] double normalized_information(Comparison& comparison, std::string_view average);
[[nodiscard]] double adjusted_information(Comparison& comparison, std::string_view average);
/// Homogeneity, completeness, and their harmonic mean in which completeness weighs `beta`.
[[nodiscard]] std::array<double, 3> v_measure(Comparison& comparison, double beta);

}  // namespace clustcmp::python

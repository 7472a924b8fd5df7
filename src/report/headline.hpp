#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "clustcmp/core/score.hpp"

namespace clustcmp {

inline constexpr std::array<std::string_view, 7> main_indices{
    "accuracy", "adjusted_rand", "ami", "nmi", "f_measure", "variation_of_information", "chi_index"};

/// What to show where there is no room for all indices: the main ones, with others in place of any that
/// were not computed.
[[nodiscard]] inline std::vector<IndexValue> headline_indices(std::vector<IndexValue> indices) {
  std::ranges::stable_sort(
      indices, {}, [](const IndexValue& index) { return std::ranges::find(main_indices, index.name); });
  indices.resize(std::min(indices.size(), main_indices.size()));
  return indices;
}

}  // namespace clustcmp

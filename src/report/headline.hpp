#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "clustcmp/core/score.hpp"

namespace clustcmp {

/// The indices to show first: a handful of the default ones, or all that a user chose.
[[nodiscard]] inline std::vector<IndexValue> headline_indices(const Scores& scores) {
  constexpr std::array<std::string_view, 7> handful{
      "accuracy", "adjusted_rand", "ami", "nmi", "f_measure", "variation_of_information", "chi_index"};
  const std::vector<std::string> defaults = make_request(std::nullopt, std::nullopt).indices;
  if (!std::ranges::equal(scores.indices, defaults, {}, &IndexValue::name)) return scores.indices;
  std::vector<IndexValue> shown;
  shown.reserve(handful.size());
  for (const std::string_view name : handful) {
    shown.push_back(*std::ranges::find(scores.indices, name, &IndexValue::name));
  }
  return shown;
}

}  // namespace clustcmp

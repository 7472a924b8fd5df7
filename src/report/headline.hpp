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

[[nodiscard]] inline std::vector<std::string> names_of(const std::vector<IndexValue>& indices) {
  std::vector<std::string> names(indices.size());
  std::ranges::transform(indices, names.begin(), &IndexValue::name);
  return names;
}

[[nodiscard]] inline bool are_default_indices(const std::vector<std::string>& names) {
  return names == make_request(std::nullopt, std::nullopt).indices;
}

/// Those of the `asked` indices that a table of groups shows.
[[nodiscard]] inline std::vector<std::string> indices_of_groups(const std::vector<std::string>& asked) {
  return are_default_indices(asked) ? std::vector<std::string>{"adjusted_rand", "nmi"} : asked;
}

}  // namespace clustcmp

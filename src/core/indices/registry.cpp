#include "clustcmp/core/indices/registry.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "clustcmp/core/base/error.hpp"
#include "core/indices/families.hpp"

namespace clustcmp {

std::optional<double> IndexSpec::operator()(Comparison& comparison) const {
  if (range.best && comparison.identical()) return range.best;
  const Value value = formula(comparison);
  if (!value || !range.best) return value;
  // Rounding must not carry a value past the best one.
  return *range.best == 0 ? std::max(*range.best, *value) : std::min(*range.best, *value);
}

bool IndexSpec::is_symmetric() const {
  constexpr auto symmetric = std::to_array<std::string_view>(
      {"chi_squared", "rand", "adjusted_rand", "jaccard", "fowlkes_mallows", "adjusted_fowlkes_mallows",
       "hubert", "pair_f1", "mutual_information", "nmi", "ami", "variation_of_information", "accuracy",
       "normalized_pivoted_accuracy", "van_dongen", "bcubed_f1", "cluster_f1", "pair_sets_index"});
  return std::ranges::count(symmetric, name) > 0;
}

std::span<const IndexSpec> index_registry() {
  static const std::vector<IndexSpec> registry = [] {
    std::vector<IndexSpec> all;
    for (const auto family :
         {chi_indices(), pair_counting_indices(), information_indices(), set_matching_indices()}) {
      all.insert(all.end(), family.begin(), family.end());
    }
    return all;
  }();
  return registry;
}

const IndexSpec& find_index(std::string_view name) {
  if (name == "ari") name = "adjusted_rand";
  if (name == "v_measure") name = "nmi";
  const auto registry = index_registry();
  const auto found = std::ranges::find(registry, name, &IndexSpec::name);
  if (found != registry.end()) return *found;
  std::string message = "there is no index '" + std::string(name) + "'; choose from all, none";
  for (const IndexSpec& index : registry) message.append(", ").append(index.name);
  throw UsageError(message);
}

}  // namespace clustcmp

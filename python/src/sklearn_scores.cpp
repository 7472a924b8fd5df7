#include "sklearn_scores.hpp"

#include <algorithm>
#include <cmath>

#include "clustcmp/core/indices/registry.hpp"

namespace clustcmp::python {
namespace {

/// The average entropy less the mutual information, in forms that do not cancel.
double unshared(const Information& parts, std::string_view average) {
  if (average == "min") return std::min(parts.split, parts.merge);
  if (average == "max") return std::max(parts.split, parts.merge);
  if (average == "arithmetic") return (parts.split + parts.merge) / 2;
  const double mean = std::sqrt((parts.mutual + parts.split) * (parts.mutual + parts.merge));
  return (parts.mutual * (parts.split + parts.merge) + parts.split * parts.merge) / (mean + parts.mutual);
}

}  // namespace

double normalized_information(Comparison& comparison, std::string_view average) {
  if (comparison.identical()) return 1;
  const Information& parts = comparison.information();
  return parts.mutual == 0 ? 0 : parts.mutual / (parts.mutual + unshared(parts, average));
}

double adjusted_information(Comparison& comparison, std::string_view average) {
  if (comparison.identical()) return 1;
  const Table& table = comparison.table();
  const auto [fewer, more] = std::minmax({table.rows(), table.columns()});
  if (fewer == 1 || more == table.items()) return 0;  // no shuffle changes the information
  return 1 -
         unshared(comparison.information(), average) / unshared(comparison.expected_information(), average);
}

std::array<double, 3> v_measure(Comparison& comparison, double beta) {
  const double homogeneity = find_index("homogeneity")(comparison).value_or(1);
  const double completeness = find_index("completeness")(comparison).value_or(1);
  const double product = homogeneity * completeness;
  return {homogeneity, completeness,
          product == 0 ? 0 : (1 + beta) * product / (beta * homogeneity + completeness)};
}

}  // namespace clustcmp::python

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clustcmp/core/table/table.hpp"

// Ratio estimators for a reference that is a sample of whole clusters, after Binette et al. (2023).
namespace clustcmp {

enum class Sampling {
  uniform,  // every true cluster was as likely to be drawn
  by_size,  // items were drawn, and their clusters taken
};

/// Throws UsageError unless it is "uniform" or "by-size".
[[nodiscard]] Sampling find_sampling(std::string_view name);

struct Estimate {
  std::string name;
  std::optional<double> value;           // nothing where its denominator is 0
  std::optional<double> standard_error;  // nor for one cluster
};

/// `table` holds the sampled items, and `candidate_sizes` counts all items in each of its columns.
[[nodiscard]] std::vector<Estimate> estimate(const Table& table, std::span<const Count> candidate_sizes,
                                             Sampling sampling);

}  // namespace clustcmp

#pragma once

#include <span>
#include <vector>

#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// The counts of items in groups: a row for each group and reference cluster that occur together, group by
/// group.
struct GroupedCounts {
  LabelledCounts parts;               // its reference labels are those of the clusters, not of the rows
  Buffer<ClusterId> clusters;         // of each row, or no_cluster if it is left out
  std::vector<std::uint64_t> starts;  // of each group's rows, and then their end

  /// One group's own counts, with only the clusters that occur in it.
  [[nodiscard]] LabelledCounts of_group(std::size_t group) const;
  /// The counts of all items.
  [[nodiscard]] LabelledCounts of_all(const Execution& execution) const;
};

/// One table in which no two of these share a cluster.
[[nodiscard]] Table side_by_side(std::span<const Table* const> tables, const Execution& execution);

}  // namespace clustcmp

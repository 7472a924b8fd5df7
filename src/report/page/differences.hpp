#pragma once

#include <vector>

#include "report/page/side.hpp"

namespace clustcmp::page {

/// A cluster's items in one cluster of the other side.
struct Part {
  ClusterId other;
  Count items;
};

/// How one cluster's items lie on the other side.
struct Spread {
  ClusterId cluster;
  double share;  // of its side's scatter
  ClusterId parts = 0;
  std::vector<Part> largest_parts;  // descending
};

struct SideDifferences {
  double scatter = 0;  // vi_split for the reference, vi_merge for the candidate
  std::vector<Spread> most_scattered;
  std::vector<Spread> largest_unpaired;
  ClusterId unpaired = 0;
  Count unpaired_items = 0;
};

/// A few clusters of each side that show where the two differ. Ties go to the lower label.
[[nodiscard]] std::array<SideDifferences, 2> find_differences(const Table& table, const Sides& sides);

}  // namespace clustcmp::page

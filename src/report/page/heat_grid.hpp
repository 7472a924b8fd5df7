#pragma once

#include <vector>

#include "report/page/side.hpp"

namespace clustcmp::page {

/// Neighbouring clusters that share a row or a column of the heat map.
struct Bin {
  ClusterId first;
  ClusterId clusters = 0;
  Count items = 0;
};

/// The table in at most a few hundred bins a side. Paired clusters come first, from the largest reference
/// cluster down, so that the pairing lies on the diagonal. The unpaired follow, each in the order of the
/// paired cluster that holds most of it.
struct HeatGrid {
  std::array<std::vector<Bin>, 2> bins;  // the rows, then the columns
  std::size_t paired_bins = 0;
  std::vector<Count> counts;        // row by row
  std::vector<Count> paired_items;  // what the pairs make up of each count on the diagonal

  [[nodiscard]] Count at(std::size_t row, std::size_t column) const {
    return counts[row * bins[1].size() + column];
  }
};

[[nodiscard]] HeatGrid heat_grid(const Table& table, const Sides& sides);

}  // namespace clustcmp::page

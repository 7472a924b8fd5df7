#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "clustcmp/core/pairing/pairing.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp::page {

/// One of the two clusterings, so that the page treats rows and columns with the same code.
struct Side {
  std::string_view name;
  const Labels& labels;
  std::span<const Count> sizes;
  Buffer<ClusterId> partners;  // no_cluster for a cluster left unpaired

  [[nodiscard]] ClusterId clusters() const { return labels.size(); }
  /// A cluster's label as markup, cut short after that many characters.
  [[nodiscard]] std::string label(ClusterId cluster, std::size_t longest = 120) const;
};

/// The reference, then the candidate.
using Sides = std::array<Side, 2>;

[[nodiscard]] Sides sides_of(const Table& table, const Pairing<Count>& pairing);

/// Calls `visit(row, column, count)` for each non-empty cell.
template <class Visit>
void for_each_cell(const Table& table, Visit visit) {
  for (ClusterId row = 0; row < table.rows(); ++row) {
    table.row(row).for_each([&](ClusterId column, Count count) { visit(row, column, count); });
  }
}

}  // namespace clustcmp::page

#pragma once

#include <algorithm>
#include <vector>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/indices/comparison.hpp"

// Sums that give the same bits on any number of threads.
namespace clustcmp {

[[nodiscard]] constexpr PairCount pairs_among(Count items) { return PairCount{items} * (items - 1) / 2; }

/// Adds up `sum_range(begin, end)` over the ranges of `grain` that cover [0, count), in their order.
template <class SumRange>
[[nodiscard]] auto sum_ranges(std::size_t count, std::size_t grain, const Execution& execution,
                              SumRange sum_range) {
  using Sum = decltype(sum_range(0, 0));
  if (count <= grain) return sum_range(0, count);
  std::vector<Sum> parts(divide_up(count, grain));
  execution.for_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    parts[begin / grain] = sum_range(begin, end);
  });
  for (std::size_t part = 1; part < parts.size(); ++part) parts.front() += parts[part];
  return std::move(parts.front());
}

/// Runs `add(sum, row, column, count)` on every non-empty cell.
template <class Sum, class Add>
[[nodiscard]] Sum sum_cells(const Table& table, const Execution& execution, Add add) {
  constexpr std::size_t task_cells = 1 << 16;
  const std::size_t grain = table.rows() / (table.cells() / task_cells + 1) + 1;
  return sum_ranges(table.rows(), grain, execution, [&](ClusterId begin, ClusterId end) {
    Sum sum;
    for (ClusterId row = begin; row < end; ++row) {
      table.row(row).for_each([&](ClusterId column, Count count) { add(sum, row, column, count); });
    }
    return sum;
  });
}

}  // namespace clustcmp

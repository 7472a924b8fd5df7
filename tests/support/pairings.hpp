#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "clustcmp/core/pairing/checks.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {

using CellRule = std::function<Count(Count row, Count column)>;
using RowCells = std::map<ClusterId, Count>;

inline Matrix<Count> sparse_matrix(ClusterId rows, ClusterId columns,
                                   const std::function<RowCells(ClusterId)>& rule) {
  MatrixBuilder builder(columns);
  for (ClusterId row = 0; row < rows; ++row) {
    std::vector<ClusterId> listed;
    std::vector<Count> counts;
    for (const auto& [column, count] : rule(row)) {
      listed.push_back(column);
      counts.push_back(count);
    }
    builder.append({{}, listed, counts});
  }
  return std::move(builder).finish();
}

inline Matrix<Count> full_matrix(ClusterId rows, ClusterId columns, const CellRule& rule) {
  return sparse_matrix(rows, columns, [&](ClusterId row) {
    RowCells cells;
    for (ClusterId column = 0; column < columns; ++column) {
      if (const Count count = rule(row, column); count > 0) cells.emplace_hint(cells.end(), column, count);
    }
    return cells;
  });
}

/// The counts times `scale`, which makes sums of them round.
inline Matrix<double> real_matrix(const Matrix<Count>& counts, double scale) {
  MatrixArrays<double> arrays{counts.columns()};
  for (ClusterId row = 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      arrays.columns.push_back(column);
      arrays.weights.push_back(static_cast<double>(count) * scale);
    });
    arrays.starts.push_back(arrays.columns.size());
  }
  return Matrix<double>(std::move(arrays));
}

/// There is only one stable pairing, so the checkers decide everything. Returns the heaviest weight.
template <class Weight>
Weight expect_checked_pairings(const Matrix<Weight>& matrix) {
  const Pairing<Weight> stable = stable_pairing(matrix);
  EXPECT_TRUE(is_pairing_of(matrix, stable) && !find_blocking_pair(matrix, stable));
  const Pairing<Weight> greedy = greedy_pairing(matrix);
  EXPECT_TRUE(is_pairing_of(matrix, greedy) && greedy.column_of_row == stable.column_of_row);
  const OptimalPairing<Weight> optimal = optimal_pairing(matrix);
  EXPECT_TRUE(proves_maximum(matrix, optimal));
  const Pairing<Weight> heaviest = heaviest_pairing(matrix, Execution(3));
  EXPECT_TRUE(heaviest.column_of_row == optimal.pairing.column_of_row);
  return heaviest.weight;
}

inline void expect_checked_in_both_types(const Matrix<Count>& counts, double scale = 0.1) {
  const double weight = static_cast<double>(expect_checked_pairings(counts)) * scale;
  EXPECT_NEAR(expect_checked_pairings(real_matrix(counts, scale)), weight, 1e-12 * weight);
}

}  // namespace clustcmp::testing

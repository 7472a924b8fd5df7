#pragma once

#include "clustcmp/core/execution.hpp"
#include "clustcmp/core/matrix.hpp"

namespace clustcmp {

/// Rows matched with columns, one to one. An empty cell is never a pair.
template <class Weight>
struct Pairing {
  Buffer<ClusterId> column_of_row;  // no_cluster for a row left unpaired
  Weight weight{};                  // the sum of the matched cells
  ClusterId pairs = 0;
};

// Weight is Count or double below. Cells are ordered by weight descending, then row, then column.

/// Stable Matching Based Pairing: Gale-Shapley, in which rows propose and both sides prefer the earlier cell.
template <class Weight>
[[nodiscard]] Pairing<Weight> stable_pairing(const Matrix<Weight>& matrix,
                                             const Execution& execution = Execution());

/// Maximum Match Measure: takes the first cell, removes its row and column, and repeats.
template <class Weight>
[[nodiscard]] Pairing<Weight> greedy_pairing(const Matrix<Weight>& matrix,
                                             const Execution& execution = Execution());

/// A heaviest pairing, with the dual values that prove it: row_duals[i] + column_duals[j] covers every cell.
template <class Weight>
struct OptimalPairing {
  Pairing<Weight> pairing;
  Buffer<Weight> row_duals;
  Buffer<Weight> column_duals;
};

/// Exact maximum weighted matching. The pairs depend on the cells alone.
template <class Weight>
[[nodiscard]] OptimalPairing<Weight> optimal_pairing(const Matrix<Weight>& matrix,
                                                     const Execution& execution = Execution());

/// The pairing of optimal_pairing, without the time and memory that its duals take in a large table.
template <class Weight>
[[nodiscard]] Pairing<Weight> heaviest_pairing(const Matrix<Weight>& matrix,
                                               const Execution& execution = Execution());

}  // namespace clustcmp

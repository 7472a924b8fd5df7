#pragma once

#include <memory>

#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/table/matrix.hpp"

// Weight is Count, with a total of at most max_items, or a finite double. Cells are ordered by weight
// descending, then row, then column. A pairing is found on the calling thread, and depends on the matrix
// alone.
namespace clustcmp {

/// Rows matched with columns, one to one. An empty cell is never a pair.
template <class Weight>
struct Pairing {
  Buffer<ClusterId> column_of_row;  // no_cluster for a row left unpaired
  Weight weight{};                  // the sum of the matched cells
  ClusterId pairs = 0;
};

/// A heaviest pairing, with the dual values that prove it: row_duals[i] + column_duals[j] covers every cell.
template <class Weight>
struct OptimalPairing {
  Pairing<Weight> pairing;
  Buffer<Weight> row_duals;
  Buffer<Weight> column_duals;
};

/// Finds the pairings below for one matrix, which must outlive it, and does the work that they share once.
/// Threads may use it at the same time.
template <class Weight>
class Pairer {
 public:
  explicit Pairer(const Matrix<Weight>& matrix);
  ~Pairer();

  [[nodiscard]] Pairing<Weight> stable(const Execution& execution) const;
  [[nodiscard]] Pairing<Weight> greedy(const Execution& execution) const;
  [[nodiscard]] Pairing<Weight> heaviest(const Execution& execution) const;
  [[nodiscard]] OptimalPairing<Weight> optimal(const Execution& execution) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Stable Matching Based Pairing: Gale-Shapley, in which rows propose and both sides prefer the earlier cell.
template <class Weight>
[[nodiscard]] Pairing<Weight> stable_pairing(const Matrix<Weight>& matrix,
                                             const Execution& execution = Execution()) {
  return Pairer(matrix).stable(execution);
}

/// Maximum Match Measure: takes the first cell, removes its row and column, and repeats.
template <class Weight>
[[nodiscard]] Pairing<Weight> greedy_pairing(const Matrix<Weight>& matrix,
                                             const Execution& execution = Execution()) {
  return Pairer(matrix).greedy(execution);
}

/// Exact maximum weighted matching.
template <class Weight>
[[nodiscard]] OptimalPairing<Weight> optimal_pairing(const Matrix<Weight>& matrix,
                                                     const Execution& execution = Execution()) {
  return Pairer(matrix).optimal(execution);
}

/// The pairing of optimal_pairing, without the time and memory that its duals take in a large table.
template <class Weight>
[[nodiscard]] Pairing<Weight> heaviest_pairing(const Matrix<Weight>& matrix,
                                               const Execution& execution = Execution()) {
  return Pairer(matrix).heaviest(execution);
}

}  // namespace clustcmp

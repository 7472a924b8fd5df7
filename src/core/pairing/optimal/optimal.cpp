// Solves a sparse matrix as it stands, and any other on a shortlist of its cells that grows until the duals
// cover them all.

#include <optional>

#include "core/pairing/optimal/additive.hpp"
#include "core/pairing/optimal/auction.hpp"
#include "core/pairing/optimal/settle.hpp"
#include "core/pairing/optimal/shortlist.hpp"
#include "core/pairing/optimal/small_matrix.hpp"
#include "core/pairing/solvers.hpp"

namespace clustcmp {
namespace {

template <class Weight>
bool has_short_lists_only(const Matrix<Weight>& matrix) {
  const auto is_long = [](std::uint64_t begin, std::uint64_t end) {
    return end - begin > 2 * short_row_limit;
  };
  const MatrixArrays<Weight>& arrays = matrix.arrays();
  return arrays.narrow.empty() && std::ranges::adjacent_find(arrays.starts, is_long) == arrays.starts.end();
}

/// With bounded effort, settling one side may unsettle a few clusters of the other, so they take turns.
template <class Weight>
bool settle_both_sides(const Problem<Weight>& problem, Effort effort) {
  constexpr int most_turns = 4;
  std::optional<Graph<Weight>> by_columns;
  for (int turn = 0; turn < most_turns; ++turn) {
    if (!settle_rows(problem, effort)) return false;
    if (problem.columns.unsettled().empty()) return true;
    if (!by_columns) by_columns = transposed(problem.graph);
    if (!settle_rows<Weight>({*by_columns, problem.columns, problem.rows, problem.meter}, effort))
      return false;
    if (problem.rows.unsettled().empty()) return true;
  }
  return false;
}

/// Makes the pairing a heaviest one of the problem's graph.
template <class Weight>
void solve_graph(const Problem<Weight>& problem) {
  const auto settle = [&] { return settle_both_sides(problem, Effort::bounded); };
  if (!settle() && !solve_by_auction(problem, settle)) settle_both_sides(problem, Effort::unbounded);
}

/// For real weights so large that their sums could overflow. A power of two scales them without rounding.
OptimalPairing<double> solve_scaled_down(MatrixArrays<double> arrays, const Execution& execution) {
  constexpr double scale = 2.0 * headroom;
  for (double& weight : arrays.weights) weight /= scale;
  OptimalPairing<double> result = solve_optimal(Matrix<double>(std::move(arrays)), execution);
  result.pairing.weight *= scale;
  for (Buffer<double>* duals : {&result.row_duals, &result.column_duals}) {
    for (double& dual : *duals) dual *= scale;
  }
  return result;
}

}  // namespace

template <class Weight>
OptimalPairing<Weight> solve_optimal(const Matrix<Weight>& matrix, const Execution& execution) {
  if constexpr (std::is_floating_point_v<Weight>) {
    if (!has_headroom(matrix.arrays().weights)) return solve_scaled_down(matrix.arrays(), execution);
  }
  WorkMeter meter(execution, "optimal", matrix.rows());
  GraphSide<Weight> rows(matrix.rows());
  GraphSide<Weight> columns(matrix.columns());
  if (is_small_and_full(matrix)) {
    solve_small_matrix(matrix, rows, columns);
  } else if (has_short_lists_only(matrix)) {
    const Problem<Weight> problem{matrix.arrays(), rows, columns, meter};
    start_from_column_parts(problem);
    solve_graph(problem);
  } else {
    Shortlist<Weight> shortlist(matrix, meter);
    while (shortlist.extend(rows, columns)) solve_graph<Weight>({shortlist.graph(), rows, columns, meter});
  }
  // Each pair is tight, and all other duals are 0.
  Total<Weight> weight = 0;
  for (const GraphSide<Weight>* side : {&rows, &columns})
    weight = std::accumulate(side->duals.begin(), side->duals.end(), weight);
  return {make_pairing<Weight>(std::move(rows.partners), weight), std::move(rows.duals),
          std::move(columns.duals)};
}

template OptimalPairing<Count> solve_optimal(const Matrix<Count>&, const Execution&);
template OptimalPairing<double> solve_optimal(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

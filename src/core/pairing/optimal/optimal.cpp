// Solves a sparse matrix as it stands, and any other on a shortlist of its cells that grows until the duals
// cover them all.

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

template <class Weight>
bool settle_both_sides(const Market<Weight>& market, Patience patience) {
  if (!settle_rows(market, patience)) return false;
  // Only a column that lost its row before this call can be left with a dual.
  return market.columns.unsettled().empty() ||
         settle_rows<Weight>({transposed(market.graph), market.columns, market.rows, market.meter}, patience);
}

/// Makes the pairing a heaviest one of the market's graph.
template <class Weight>
void solve_graph(const Market<Weight>& market) {
  if (settle_both_sides(market, Patience::limited)) return;
  estimate_by_auction(market);
  settle_both_sides(market, Patience::endless);
}

}  // namespace

template <class Weight>
OptimalPairing<Weight> solve_optimal(const Matrix<Weight>& matrix, const Execution& execution) {
  WorkMeter meter(execution, "optimal", matrix.rows());
  GraphSide<Weight> rows(matrix.rows());
  GraphSide<Weight> columns(matrix.columns());
  if (is_small_and_full(matrix)) {
    solve_small_matrix(matrix, rows, columns);
  } else if (has_short_lists_only(matrix)) {
    solve_graph<Weight>({matrix.arrays(), rows, columns, meter});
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

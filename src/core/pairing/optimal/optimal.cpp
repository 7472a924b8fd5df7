#include "core/pairing/contested.hpp"
#include "core/pairing/optimal/settle.hpp"
#include "core/pairing/optimal/shortlist.hpp"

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
bool has_unsettled(const Side<Weight>& side) {
  for (ClusterId cluster = 0; cluster < side.partners.size(); ++cluster) {
    if (side.is_unsettled(cluster)) return true;
  }
  return false;
}

template <class Weight>
OptimalPairing<Weight> solve(const Matrix<Weight>& matrix, const Execution& execution) {
  WorkMeter meter(execution, "optimal", matrix.rows());
  Side<Weight> rows(matrix.rows());
  Side<Weight> columns(matrix.columns());
  if (has_short_lists_only(matrix)) {
    settle_rows<Weight>({matrix.arrays(), rows, columns, meter});
  } else {
    Shortlist<Weight> shortlist(matrix, meter);
    while (shortlist.extend(rows, columns)) {
      settle_rows<Weight>({shortlist.graph(), rows, columns, meter});
      // A column that lost its row to the new cells may be left with a dual.
      if (has_unsettled(columns)) settle_rows<Weight>({transposed(shortlist.graph()), columns, rows, meter});
    }
  }
  // Each pair is tight, and all other duals are 0.
  Total<Weight> weight = 0;
  for (const Side<Weight>* side : {&rows, &columns})
    weight = std::accumulate(side->duals.begin(), side->duals.end(), weight);
  return {make_pairing<Weight>(std::move(rows.partners), weight), std::move(rows.duals),
          std::move(columns.duals)};
}

}  // namespace

template <class Weight>
OptimalPairing<Weight> optimal_pairing(const Matrix<Weight>& matrix, const Execution& execution) {
  auto part = contested_part(matrix);
  if (!part) return solve(matrix, execution);
  const OptimalPairing<Weight> solved = solve(part->matrix, execution);
  // A settled row's largest cell covers all its cells.
  Buffer<Weight> row_duals(matrix.rows());
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const ClusterId column = part->column_of_row[row];
    if (column != no_cluster) row_duals[row] = matrix.row(row).at(column);
  }
  Buffer<Weight> column_duals(matrix.columns(), Weight{});
  for (std::size_t i = 0; i < part->rows.size(); ++i) row_duals[part->rows[i]] = solved.row_duals[i];
  for (std::size_t i = 0; i < part->columns.size(); ++i)
    column_duals[part->columns[i]] = solved.column_duals[i];
  return {std::move(*part).joined_with(solved.pairing), std::move(row_duals), std::move(column_duals)};
}

template <class Weight>
Pairing<Weight> heaviest_pairing(const Matrix<Weight>& matrix, const Execution& execution) {
  return pair_contested_part(matrix,
                             [&](const Matrix<Weight>& part) { return solve(part, execution).pairing; });
}

template Pairing<Count> heaviest_pairing(const Matrix<Count>&, const Execution&);
template Pairing<double> heaviest_pairing(const Matrix<double>&, const Execution&);
template OptimalPairing<Count> optimal_pairing(const Matrix<Count>&, const Execution&);
template OptimalPairing<double> optimal_pairing(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

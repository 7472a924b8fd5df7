#include "clustcmp/core/pairing/checks.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <vector>

namespace clustcmp {
namespace {

/// Holds any sum of weights or duals, and differences of such sums.
template <class Weight>
using Sum = std::conditional_t<std::is_integral_v<Weight>, WholeNumber, long double>;

template <class Weight>
Sum<Weight> tolerance(const Pairing<Weight>& pairing) {
  if constexpr (std::is_integral_v<Weight>) return 0;
  return 1e-12L * pairing.weight;
}

template <class Weight>
bool is_weight_of(const Pairing<Weight>& pairing, Sum<Weight> sum) {
  return std::max(sum - pairing.weight, pairing.weight - sum) <= tolerance(pairing);
}

/// What one side of a pair has: the cell's weight and the partner.
template <class Weight>
struct Holding {
  Weight weight{};
  ClusterId partner = no_cluster;

  [[nodiscard]] bool would_swap_for(Weight other_weight, ClusterId other_partner) const {
    return other_weight > weight || (other_weight == weight && other_partner < partner);
  }
};

}  // namespace

template <class Weight>
bool is_pairing_of(const Matrix<Weight>& matrix, const Pairing<Weight>& pairing) {
  if (pairing.column_of_row.size() != matrix.rows()) return false;
  std::vector<bool> taken(matrix.columns());
  Sum<Weight> weight = 0;
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const ClusterId column = pairing.column_of_row[row];
    if (column == no_cluster) continue;
    if (column >= matrix.columns() || taken[column] || matrix.row(row).at(column) == 0) return false;
    taken[column] = true;
    weight += matrix.row(row).at(column);
  }
  return is_weight_of(pairing, weight) && std::count(taken.begin(), taken.end(), true) == pairing.pairs;
}

template <class Weight>
std::optional<std::pair<ClusterId, ClusterId>> find_blocking_pair(const Matrix<Weight>& matrix,
                                                                  const Pairing<Weight>& pairing) {
  std::vector<Holding<Weight>> of_rows(matrix.rows());
  std::vector<Holding<Weight>> of_columns(matrix.columns());
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const ClusterId column = pairing.column_of_row[row];
    if (column == no_cluster) continue;
    of_rows[row] = {matrix.row(row).at(column), column};
    of_columns[column] = {of_rows[row].weight, row};
  }
  std::optional<std::pair<ClusterId, ClusterId>> blocking;
  for (ClusterId row = 0; row < matrix.rows() && !blocking; ++row) {
    matrix.row(row).for_each([&](ClusterId column, Weight weight) {
      if (of_rows[row].would_swap_for(weight, column) && of_columns[column].would_swap_for(weight, row)) {
        blocking = {row, column};
      }
    });
  }
  return blocking;
}

template <class Weight>
bool proves_maximum(const Matrix<Weight>& matrix, const OptimalPairing<Weight>& result) {
  const auto& [pairing, row_duals, column_duals] = result;
  if (!is_pairing_of(matrix, pairing)) return false;
  if (row_duals.size() != matrix.rows() || column_duals.size() != matrix.columns()) return false;
  Sum<Weight> total = 0;
  for (const auto* duals : {&row_duals, &column_duals}) {
    if (std::ranges::any_of(*duals, [](Sum<Weight> dual) { return dual < 0; })) return false;
    total = std::accumulate(duals->begin(), duals->end(), total);
  }
  Sum<Weight> uncovered = 0;
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const Sum<Weight> row_dual = row_duals[row];
    matrix.row(row).for_each([&](ClusterId column, Weight weight) {
      uncovered = std::max(uncovered, weight - row_dual - result.column_duals[column]);
    });
  }
  return uncovered <= tolerance(pairing) && is_weight_of(pairing, total);
}

template bool is_pairing_of(const Matrix<Count>&, const Pairing<Count>&);
template bool is_pairing_of(const Matrix<double>&, const Pairing<double>&);
template std::optional<std::pair<ClusterId, ClusterId>> find_blocking_pair(const Matrix<Count>&,
                                                                           const Pairing<Count>&);
template std::optional<std::pair<ClusterId, ClusterId>> find_blocking_pair(const Matrix<double>&,
                                                                           const Pairing<double>&);
template bool proves_maximum(const Matrix<Count>&, const OptimalPairing<Count>&);
template bool proves_maximum(const Matrix<double>&, const OptimalPairing<double>&);

}  // namespace clustcmp

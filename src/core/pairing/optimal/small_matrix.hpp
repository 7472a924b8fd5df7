#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// True if the matrix is small and full enough for solve_small_matrix, and its weights are exact as doubles.
template <class Weight>
[[nodiscard]] bool is_small_and_full(const Matrix<Weight>& matrix);

/// Finds a heaviest pairing and its duals, starting from sides that have neither.
template <class Weight>
void solve_small_matrix(const Matrix<Weight>& matrix, GraphSide<Weight>& rows, GraphSide<Weight>& columns);

}  // namespace clustcmp

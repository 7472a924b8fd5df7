#pragma once

#include "clustcmp/core/pairing/pairing.hpp"

// The algorithms themselves, which Pairer gives only the contested part of a large sparse matrix.
namespace clustcmp {

template <class Weight>
[[nodiscard]] Pairing<Weight> solve_stable(const Matrix<Weight>& matrix, const Execution& execution);

template <class Weight>
[[nodiscard]] Pairing<Weight> solve_greedy(const Matrix<Weight>& matrix, const Execution& execution);

template <class Weight>
[[nodiscard]] OptimalPairing<Weight> solve_optimal(const Matrix<Weight>& matrix, const Execution& execution);

}  // namespace clustcmp

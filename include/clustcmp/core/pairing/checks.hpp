#pragma once

#include <optional>
#include <utility>

#include "clustcmp/core/pairing/pairing.hpp"

// Checkers, which share no code with the solvers. Each takes one pass over the cells.
namespace clustcmp {

/// True if `pairing` is one to one, pairs non-empty cells only, and states their number and weight.
template <class Weight>
[[nodiscard]] bool is_pairing_of(const Matrix<Weight>& matrix, const Pairing<Weight>& pairing);

/// Returns the row and column of a cell that both would rather have than their pairs, or nothing if
/// `pairing` is stable. It must be a pairing of `matrix`.
template <class Weight>
[[nodiscard]] std::optional<std::pair<ClusterId, ClusterId>> find_blocking_pair(
    const Matrix<Weight>& matrix, const Pairing<Weight>& pairing);

/// True if the result is a pairing of `matrix`, and its duals are not negative, cover every cell and sum to
/// its weight. By weak duality no pairing is then heavier. Real weights are held to 1e-12 of that weight.
template <class Weight>
[[nodiscard]] bool proves_maximum(const Matrix<Weight>& matrix, const OptimalPairing<Weight>& result);

}  // namespace clustcmp

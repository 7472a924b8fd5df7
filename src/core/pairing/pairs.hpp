#pragma once

#include "clustcmp/core/pairing/pairing.hpp"

namespace clustcmp {

template <class Weight>
Pairing<Weight> pairing_of(const Matrix<Weight>& matrix, Buffer<ClusterId> column_of_row) {
  Pairing<Weight> pairing{std::move(column_of_row)};
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    if (pairing.column_of_row[row] == no_cluster) continue;
    pairing.weight += matrix.row(row).at(pairing.column_of_row[row]);
    ++pairing.pairs;
  }
  return pairing;
}

}  // namespace clustcmp

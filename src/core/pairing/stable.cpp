#include "core/pairing/pairs.hpp"

namespace clustcmp {

template <class Weight>
Pairing<Weight> stable_pairing(const Matrix<Weight>& matrix, const Execution& execution) {
  Buffer<ClusterId> column_of_row(matrix.rows(), no_cluster);
  Buffer<ClusterId> holder(matrix.columns(), no_cluster);
  Buffer<Weight> held(matrix.columns(), Weight{});
  for (ClusterId first = 0; first < matrix.rows(); ++first) {
    if (first % 1024 == 0) execution.report({"smbp", first, matrix.rows()});
    for (ClusterId row = first; row != no_cluster;) {
      Weight best{};
      ClusterId choice = no_cluster;
      matrix.row(row).for_each([&](ClusterId column, Weight weight) {
        if (weight > best && (weight > held[column] || (weight == held[column] && row < holder[column]))) {
          best = weight, choice = column;
        }
      });
      column_of_row[row] = choice;
      if (choice == no_cluster) break;
      held[choice] = best;
      std::swap(row, holder[choice]);
    }
  }
  return pairing_of(matrix, std::move(column_of_row));
}

template Pairing<Count> stable_pairing(const Matrix<Count>&, const Execution&);
template Pairing<double> stable_pairing(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

#include <queue>
#include <tuple>

#include "core/pairing/pairs.hpp"

namespace clustcmp {

template <class Weight>
Pairing<Weight> greedy_pairing(const Matrix<Weight>& matrix, const Execution& execution) {
  Buffer<ClusterId> column_of_row(matrix.rows(), no_cluster);
  std::vector<bool> taken(matrix.columns());
  std::priority_queue<std::pair<Weight, ClusterId>> queue;
  const auto enter = [&](ClusterId row) {
    Weight best{};
    column_of_row[row] = no_cluster;
    matrix.row(row).for_each([&](ClusterId column, Weight weight) {
      if (weight > best && !taken[column]) best = weight, column_of_row[row] = column;
    });
    if (best > 0) queue.emplace(best, ~row);
  };
  for (ClusterId row = 0; row < matrix.rows(); ++row) enter(row);
  for (std::uint64_t step = 0; !queue.empty(); ++step) {
    if (step % 1024 == 0) execution.report({"mmm", matrix.rows() - queue.size(), matrix.rows()});
    const ClusterId row = ~queue.top().second;
    queue.pop();
    if (taken[column_of_row[row]]) {
      enter(row);
    } else {
      taken[column_of_row[row]] = true;
    }
  }
  return pairing_of(matrix, std::move(column_of_row));
}

template Pairing<Count> greedy_pairing(const Matrix<Count>&, const Execution&);
template Pairing<double> greedy_pairing(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

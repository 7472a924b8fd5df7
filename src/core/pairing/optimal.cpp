#include <queue>
#include <tuple>

#include "core/pairing/pairs.hpp"

namespace clustcmp {

template <class Weight>
OptimalPairing<Weight> optimal_pairing(const Matrix<Weight>& matrix, const Execution& execution) {
  constexpr Weight far = std::numeric_limits<Weight>::max();
  Buffer<ClusterId> column_of_row(matrix.rows(), no_cluster);
  Buffer<ClusterId> owner(matrix.columns(), no_cluster);
  Buffer<ClusterId> parent(matrix.columns());
  Buffer<Weight> profit(matrix.rows(), Weight{});
  Buffer<Weight> price(matrix.columns(), Weight{});
  Buffer<Weight> distance(matrix.columns(), far);
  std::vector<ClusterId> reached;
  for (ClusterId root = 0; root < matrix.rows(); ++root) {
    if (root % 256 == 0) execution.report({"optimal", root, matrix.rows()});
    matrix.row(root).for_each([&](ClusterId column, Weight weight) {
      if (weight > price[column]) profit[root] = std::max(profit[root], weight - price[column]);
    });
    std::priority_queue<std::pair<Weight, ClusterId>, std::vector<std::pair<Weight, ClusterId>>,
                        std::greater<>>
        queue;
    Weight shortest = far;
    ClusterId last_row = root;
    ClusterId last_column = no_cluster;
    const auto scan = [&](ClusterId row, Weight base) {
      if (base + profit[row] < shortest)
        shortest = base + profit[row], last_row = row, last_column = no_cluster;
      matrix.row(row).for_each([&](ClusterId column, Weight weight) {
        const Weight slack = std::max(weight, profit[row] + price[column]) - weight;
        if (slack >= shortest - base || base + slack >= distance[column]) return;
        if (owner[column] == no_cluster) {
          shortest = base + slack, last_row = row, last_column = column;
          return;
        }
        if (distance[column] == far) reached.push_back(column);
        distance[column] = base + slack, parent[column] = row;
        queue.emplace(base + slack, column);
      });
    };
    for (scan(root, 0); !queue.empty() && queue.top().first < shortest;) {
      const auto [base, column] = queue.top();
      queue.pop();
      if (base == distance[column]) scan(owner[column], base);
    }
    profit[root] -= shortest;
    for (const ClusterId column : reached) {
      const Weight step = shortest - std::min(shortest, std::exchange(distance[column], far));
      price[column] += step;
      profit[owner[column]] -= std::min(step, profit[owner[column]]);
    }
    reached.clear();
    for (;; last_row = parent[last_column]) {
      if (last_column != no_cluster) owner[last_column] = last_row;
      std::swap(last_column, column_of_row[last_row]);
      if (last_row == root) break;
    }
  }
  return {pairing_of(matrix, std::move(column_of_row)), std::move(profit), std::move(price)};
}

template OptimalPairing<Count> optimal_pairing(const Matrix<Count>&, const Execution&);
template OptimalPairing<double> optimal_pairing(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

// The searches of path_search.hpp on a plain array. Rows this short are scanned whole, with vectors, in less
// time than a heap or a shortlist loses to mispredicted branches.

#include "core/pairing/optimal/small_matrix.hpp"

#include <array>
#include <limits>
#include <vector>

#include "clustcmp/core/base/range.hpp"
#include "core/pairing/row_kernels.hpp"

namespace clustcmp {
namespace {

constexpr ClusterId most_clusters = 192;
constexpr std::size_t places_per_cell = 4;  // at most, in a matrix that counts as full
constexpr double exact_counts = 0x1p50;     // below this, a few of them add up exactly as doubles
constexpr double far = std::numeric_limits<double>::infinity();

class SmallSolver {
 public:
  template <class Weight>
  explicit SmallSolver(const Matrix<Weight>& matrix)
      : rows(matrix.rows()),
        columns(matrix.columns()),
        width_(divide_up(matrix.columns(), frontier_lanes) * frontier_lanes),
        weights_(matrix.rows() * width_, -far) {
    for (ClusterId row = 0; row < matrix.rows(); ++row) {
      double* const weights = &weights_[row * width_];
      matrix.row(row).for_each([&](ClusterId column, Weight weight) { weights[column] = weight; });
    }
  }

  /// The root starts with a dual of 0, so that distances are gains, negated.
  void settle(ClusterId root) {
    std::ranges::copy(columns.duals, open_duals_.begin());
    std::fill_n(distances_.begin(), width_, far);
    const Frontier frontier{open_duals_.data(), if_paired_.data(), distances_.data(), parents_.data(),
                            width_};
    End end{0, root, no_cluster};
    passed_.clear();
    double base = 0;
    for (ClusterId row = root;;) {
      const Nearest nearest = advance_frontier(frontier, &weights_[row * width_], base, row);
      if (nearest.distance >= end.distance) break;
      row = columns.partners[nearest.column];
      if (row == no_cluster) {
        end = {nearest.distance, parent_of(nearest.column), nearest.column};
        break;
      }
      passed_.push_back(nearest);
      open_duals_[nearest.column] = distances_[nearest.column] = far;
      base = nearest.distance + rows.duals[row];
      if (base < end.distance) end = {base, row, no_cluster};
    }
    move_duals(root, end.distance);
    augment(end);
  }

  GraphSide<double> rows;
  GraphSide<double> columns;

 private:
  /// A row that takes a free column, or gives up its own.
  struct End {
    double distance;
    ClusterId row;
    ClusterId column;
  };

  [[nodiscard]] ClusterId parent_of(ClusterId column) const {
    return static_cast<ClusterId>(parents_[column]);
  }

  void move_duals(ClusterId root, double distance) {
    rows.duals[root] = 0 - distance;
    for (const Nearest& passed : passed_) {
      const double step = excess(distance, passed.distance);
      double& row_dual = rows.duals[columns.partners[passed.column]];
      row_dual = excess(row_dual, step);
      columns.duals[passed.column] += step;
    }
  }

  void augment(const End& end) {
    if (end.column == no_cluster) {
      rows.duals[end.row] = 0;  // whatever rounding has left
    } else {
      if_paired_[end.column] = far;
    }
    for (ClusterId row = end.row, column = end.column;; row = parent_of(column)) {
      if (column != no_cluster) columns.partners[column] = row;
      std::swap(rows.partners[row], column);
      if (column == no_cluster) return;
    }
  }

  std::size_t width_;
  std::vector<double> weights_;  // -far where a cell is empty
  std::array<double, most_clusters> open_duals_{};
  std::array<double, most_clusters> if_paired_{};
  std::array<double, most_clusters> distances_{};
  std::array<double, most_clusters> parents_{};
  std::vector<Nearest> passed_;
};

template <class Weight>
void move_side(GraphSide<double>& from, GraphSide<Weight>& to) {
  to.partners = std::move(from.partners);
  std::ranges::transform(from.duals, to.duals.begin(), [](double dual) { return static_cast<Weight>(dual); });
}

}  // namespace

template <class Weight>
bool is_small_and_full(const Matrix<Weight>& matrix) {
  const MatrixArrays<Weight>& arrays = matrix.arrays();
  const auto is_exact = [](Weight weight) {
    return std::is_floating_point_v<Weight> || weight < exact_counts;
  };
  return std::max(matrix.rows(), matrix.columns()) <= most_clusters &&
         places_per_cell * (arrays.columns.size() + arrays.narrow.size()) >
             matrix.rows() * matrix.columns() &&
         std::ranges::all_of(arrays.weights, is_exact);
}

template <class Weight>
void solve_small_matrix(const Matrix<Weight>& matrix, GraphSide<Weight>& rows, GraphSide<Weight>& columns) {
  SmallSolver solver(matrix);
  for (ClusterId row = 0; row < matrix.rows(); ++row) solver.settle(row);
  move_side(solver.rows, rows);
  move_side(solver.columns, columns);
}

template bool is_small_and_full(const Matrix<Count>&);
template bool is_small_and_full(const Matrix<double>&);
template void solve_small_matrix(const Matrix<Count>&, GraphSide<Count>&, GraphSide<Count>&);
template void solve_small_matrix(const Matrix<double>&, GraphSide<double>&, GraphSide<double>&);

}  // namespace clustcmp

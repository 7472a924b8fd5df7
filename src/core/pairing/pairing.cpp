#include "clustcmp/core/pairing/pairing.hpp"

#include <mutex>

#include "core/pairing/contested.hpp"
#include "core/pairing/solvers.hpp"

namespace clustcmp {

template <class Weight>
class Pairer<Weight>::State {
 public:
  explicit State(const Matrix<Weight>& matrix) : whole(matrix) {}

  const std::optional<ContestedPart<Weight>>& part() {
    const std::scoped_lock lock(mutex_);
    if (!has_looked_) part_ = contested_part(whole);
    has_looked_ = true;
    return part_;
  }

  /// The pairing that `solve(matrix)` gives, found on the contested part if there is one.
  template <class Solve>
  Pairing<Weight> find(Solve solve) {
    const auto& contested = part();
    return contested ? contested->joined_with(solve(contested->matrix)) : solve(whole);
  }

  const Matrix<Weight>& whole;

 private:
  std::mutex mutex_;
  bool has_looked_ = false;
  std::optional<ContestedPart<Weight>> part_;
};

template <class Weight>
Pairer<Weight>::Pairer(const Matrix<Weight>& matrix) : state_(std::make_unique<State>(matrix)) {}

template <class Weight>
Pairer<Weight>::~Pairer() = default;

template <class Weight>
Pairing<Weight> Pairer<Weight>::stable(const Execution& execution) const {
  return state_->find([&](const Matrix<Weight>& matrix) { return solve_stable(matrix, execution); });
}

template <class Weight>
Pairing<Weight> Pairer<Weight>::greedy(const Execution& execution) const {
  return state_->find([&](const Matrix<Weight>& matrix) { return solve_greedy(matrix, execution); });
}

template <class Weight>
Pairing<Weight> Pairer<Weight>::heaviest(const Execution& execution) const {
  return state_->find([&](const Matrix<Weight>& matrix) { return solve_optimal(matrix, execution).pairing; });
}

template <class Weight>
OptimalPairing<Weight> Pairer<Weight>::optimal(const Execution& execution) const {
  const Matrix<Weight>& whole = state_->whole;
  const auto& part = state_->part();
  if (!part) return solve_optimal(whole, execution);
  const OptimalPairing<Weight> solved = solve_optimal(part->matrix, execution);
  OptimalPairing<Weight> result{part->joined_with(solved.pairing), Buffer<Weight>(whole.rows()),
                                Buffer<Weight>(whole.columns(), Weight{})};
  // A settled row's largest cell covers all its cells.
  for (ClusterId row = 0; row < whole.rows(); ++row)
    result.row_duals[row] = first_choice(whole.row(row)).weight;
  for (std::size_t i = 0; i < part->rows.size(); ++i) result.row_duals[part->rows[i]] = solved.row_duals[i];
  for (std::size_t i = 0; i < part->columns.size(); ++i)
    result.column_duals[part->columns[i]] = solved.column_duals[i];
  return result;
}

template class Pairer<Count>;
template class Pairer<double>;

}  // namespace clustcmp

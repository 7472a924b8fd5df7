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
  // The duals of any heaviest pairing prove every other.
  OptimalPairing<Weight> result = solve_optimal(state_->whole, execution);
  if (state_->part()) result.pairing = heaviest(execution);
  return result;
}

template class Pairer<Count>;
template class Pairer<double>;

}  // namespace clustcmp

#include "clustcmp/core/indices/comparison.hpp"

#include "clustcmp/core/pairing/pairing.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

template <class T, class Compute>
const T& once(std::optional<T>& kept, Compute compute) {
  return kept ? *kept : kept.emplace(compute());
}

}  // namespace

const SideSizes& Comparison::reference() {
  return once(reference_, [&] { return sum_sizes(table_.row_sizes(), table_.items()); });
}

const SideSizes& Comparison::candidate() {
  return once(candidate_, [&] { return sum_sizes(table_.column_sizes(), table_.items()); });
}

const CountSums& Comparison::counts() {
  return once(counts_, [&] { return sum_counts(table_, execution_); });
}

PairCounts Comparison::pair_counts() {
  const PairCount both = counts().pairs;
  const PairCount candidate_only = candidate().pairs - both;
  return {both, reference().pairs - both, candidate_only,
          pairs_among(table_.items()) - reference().pairs - candidate_only};
}

const Information& Comparison::information() {
  return once(information_, [&] {
    return information_of(table_, reference().entropy, candidate().entropy, counts().entropy, execution_);
  });
}

const Information& Comparison::expected_information() {
  return once(expected_information_, [&] {
    return information_by_chance(reference().groups, candidate().groups, table_.items(), execution_);
  });
}

const ShareSums& Comparison::shares() {
  return once(shares_, [&] { return sum_shares(table_, execution_); });
}

const ChiValues& Comparison::chi() {
  return once(chi_, [&] { return chi_values(table_, shares(), execution_); });
}

ClusterId Comparison::same_clusters() {
  return once(same_clusters_, [&] {
    ClusterId same = 0;
    for (ClusterId row = 0; row < table_.rows(); ++row) {
      // If any cell is the whole row, the first one is.
      const RowView<Count> cells = table_.row(row);
      const ClusterId column =
          !cells.columns.empty() ? cells.columns.front()
                                 : std::ranges::find_if(cells.narrow, std::identity()) - cells.narrow.begin();
      const Count count = !cells.columns.empty() ? cells.weights.front() : cells.narrow[column];
      same += std::max(table_.row_sizes()[row], table_.column_sizes()[column]) == count ? 1 : 0;
    }
    return same;
  });
}

Count Comparison::optimal_weight() {
  return once(optimal_weight_, [&] { return heaviest_pairing(table_.counts(), execution_).weight; });
}

}  // namespace clustcmp

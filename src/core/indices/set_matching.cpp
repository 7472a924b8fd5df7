// Indices that match clusters with clusters.

#include <array>

#include "clustcmp/core/pairing/pairing.hpp"
#include "core/indices/families.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

double per_item(Comparison& c, double sum) { return sum / real(c.table().items()); }
ClusterId most_clusters(const Table& table) { return std::max(table.rows(), table.columns()); }

/// The weight of the heaviest pairing once each count is divided by `divisor(row size, column size)`.
double heaviest_share_pairing(Comparison& c, Count (*divisor)(Count, Count)) {
  const Table& table = c.table();
  MatrixArrays<double> arrays{table.columns()};
  arrays.starts.reserve(table.rows() + 1);
  arrays.columns.reserve(table.cells());
  arrays.weights.reserve(table.cells());
  for (ClusterId i = 0; i < table.rows(); ++i) {
    table.row(i).for_each([&](ClusterId j, Count count) {
      arrays.columns.push_back(j);
      arrays.weights.push_back(real(count) / real(divisor(table.row_sizes()[i], table.column_sizes()[j])));
    });
    arrays.starts.push_back(arrays.columns.size());
  }
  const Matrix<double> shares(std::move(arrays));
  const Buffer<ClusterId> columns = heaviest_pairing(shares, c.execution()).column_of_row;
  PreciseSum weight;
  for (ClusterId i = 0; i < shares.rows(); ++i) {
    if (columns[i] != no_cluster) weight += shares.row(i).at(columns[i]);
  }
  return weight.value();
}

/// The sum of the smaller size, when both sides' clusters are paired from the largest down.
Count overlap_of_sorted_sizes(std::vector<SizeGroup> left, std::vector<SizeGroup> right) {
  Count overlap = 0;
  while (!left.empty() && !right.empty()) {
    const ClusterId paired = std::min(left.back().clusters, right.back().clusters);
    overlap += paired * std::min(left.back().size, right.back().size);
    for (auto* side : {&left, &right}) {
      side->back().clusters -= paired;
      if (side->back().clusters == 0) side->pop_back();
    }
  }
  return overlap;
}

Value accuracy(Comparison& c) { return per_item(c, real(c.optimal_weight())); }

Value normalized_pivoted_accuracy(Comparison& c) {
  const WholeNumber k = most_clusters(c.table());
  return ratio(real(k * c.optimal_weight() - c.table().items()), real((k - 1) * c.table().items()));
}

Value purity(Comparison& c) { return per_item(c, real(c.shares().column_maxima)); }
Value inverse_purity(Comparison& c) { return per_item(c, real(c.shares().row_maxima)); }
Value f_measure(Comparison& c) { return per_item(c, c.shares().best_f); }
Value goodman_kruskal(Comparison& c) {
  return per_item(c, real(c.table().items() - c.shares().column_maxima));
}

Value van_dongen(Comparison& c) {
  const Count items = c.table().items();
  return per_item(c, real((items - c.shares().row_maxima) + (items - c.shares().column_maxima)) / 2);
}

Value bcubed_precision(Comparison& c) { return per_item(c, c.shares().precision); }
Value bcubed_recall(Comparison& c) { return per_item(c, c.shares().recall); }

Value bcubed_f1(Comparison& c) {
  const ShareSums& sums = c.shares();
  return per_item(c, 2 * sums.precision * sums.recall / (sums.precision + sums.recall));
}

Value cluster_precision(Comparison& c) { return real(c.same_clusters()) / c.table().columns(); }
Value cluster_recall(Comparison& c) { return real(c.same_clusters()) / c.table().rows(); }
Value cluster_f1(Comparison& c) {
  return 2 * real(c.same_clusters()) / (real(c.table().rows()) + c.table().columns());
}

/// Gagolewski (2025).
Value normalized_clustering_accuracy(Comparison& c) {
  const double weight = heaviest_share_pairing(c, [](Count row, Count /*column*/) { return row; });
  return ratio(weight - 1, c.table().rows() - 1);
}

/// Rezaei and Fränti (2016).
Value pair_sets_index(Comparison& c) {
  const double weight =
      heaviest_share_pairing(c, [](Count row, Count column) { return std::max(row, column); });
  const double chance =
      per_item(c, real(overlap_of_sorted_sizes(c.reference().groups, c.candidate().groups)));
  return ratio(std::max(0.0, weight - chance), most_clusters(c.table()) - chance);
}

constexpr IndexRange up_to_one{"up to 1", 1};

constexpr std::array set_matching_family{
    IndexSpec{"accuracy", "share of items in optimally paired clusters", similarity, accuracy,
              IndexNeeds::optimal_pairing},
    IndexSpec{"normalized_pivoted_accuracy", "accuracy beyond that of an even spread", similarity,
              normalized_pivoted_accuracy, IndexNeeds::optimal_pairing},
    IndexSpec{"purity", "share of items in the largest part of their candidate cluster", similarity, purity},
    IndexSpec{"inverse_purity", "share of items in the largest part of their reference cluster", similarity,
              inverse_purity},
    IndexSpec{"f_measure", "how well each reference cluster's best match fits it", similarity, f_measure},
    IndexSpec{"goodman_kruskal", "1 minus purity", distance, goodman_kruskal},
    IndexSpec{"van_dongen", "1 minus the mean of the two purities", distance, van_dongen},
    IndexSpec{"bcubed_precision", "share of an item's candidate cluster that belongs with it", similarity,
              bcubed_precision},
    IndexSpec{"bcubed_recall", "share of an item's reference cluster that stays with it", similarity,
              bcubed_recall},
    IndexSpec{"bcubed_f1", "harmonic mean of B-cubed precision and recall", similarity, bcubed_f1},
    IndexSpec{"cluster_precision", "share of candidate clusters that are exactly a reference cluster",
              similarity, cluster_precision},
    IndexSpec{"cluster_recall", "share of reference clusters that are exactly a candidate cluster",
              similarity, cluster_recall},
    IndexSpec{"cluster_f1", "harmonic mean of cluster precision and recall", similarity, cluster_f1},
    IndexSpec{"normalized_clustering_accuracy", "accuracy with every reference cluster weighted alike",
              up_to_one, normalized_clustering_accuracy, IndexNeeds::own_pairing},
    IndexSpec{"pair_sets_index", "overlap of paired clusters, each weighted alike, beyond chance", similarity,
              pair_sets_index, IndexNeeds::own_pairing},
};

}  // namespace

std::span<const IndexSpec> set_matching_indices() { return set_matching_family; }

}  // namespace clustcmp

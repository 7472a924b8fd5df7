#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// A number of pairs of items, which passes 64 bits from about 6e9 items.
using PairCount = __uint128_t;

/// The unordered pairs of items, by which of the two clusterings put them in one cluster.
struct PairCounts {
  PairCount both = 0;
  PairCount reference_only = 0;
  PairCount candidate_only = 0;
  PairCount neither = 0;
};

/// The three parts of the joint entropy, in nats. Each is kept, since a difference of two can cancel.
struct Information {
  double mutual = 0;
  double split = 0;  // the entropy of the candidate, given the reference
  double merge = 0;  // the entropy of the reference, given the candidate
};

/// The clusters of one side that have the same size.
struct SizeGroup {
  Count size = 0;
  ClusterId clusters = 0;
};

struct SideSizes {
  std::vector<SizeGroup> groups;  // by ascending size
  PairCount pairs = 0;            // within a cluster
  double entropy = 0;             // in nats
};

/// What follows from the cells' counts, wherever they lie.
struct CountSums {
  PairCount pairs = 0;  // within a cell
  double entropy = 0;   // the joint entropy, in nats
};

/// A table's chi-squared over its total, plus one; and a bound on the rounding error in that.
struct ChiSum {
  double value = 0;
  double error = 0;
};

/// What follows from each cell n_ij as a share of its row's size a_i and its column's size b_j.
struct ShareSums {
  Count row_maxima = 0;
  Count column_maxima = 0;
  double precision = 0;  // the sum of n_ij^2 / b_j
  double recall = 0;     // the sum of n_ij^2 / a_i
  double best_f = 0;     // the sum over rows of a_i max_j 2 n_ij / (a_i + b_j)
  ChiSum plain;
  ChiSum by_cluster;
  ChiSum by_class;
};

/// Pearson's chi-squared of the table, and after scaling each column or each row to sum to 100.
struct ChiValues {
  double plain = 0;
  double by_cluster = 0;
  double by_class = 0;
};

/// The sums that indices share, each computed on first use. The table must outlive it, and only one
/// thread may use it at a time.
class Comparison {
 public:
  explicit Comparison(const Table& table, Execution execution = Execution())
      : table_(table), execution_(std::move(execution)) {}

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }
  /// True if the two clusterings are the same partition.
  [[nodiscard]] bool identical() const {
    return table_.cells() == table_.rows() && table_.cells() == table_.columns();
  }

  const SideSizes& reference();
  const SideSizes& candidate();
  PairCounts pair_counts();
  const Information& information();
  /// The exact expectation of information() when the items are shuffled.
  const Information& expected_information();
  const ShareSums& shares();
  const ChiValues& chi();
  /// The number of clusters that both sides have, with exactly the same items.
  ClusterId same_clusters();

  Count optimal_weight();
  /// Spares optimal_weight() its work.
  void set_optimal_weight(Count weight) { optimal_weight_ = weight; }

 private:
  const CountSums& counts();

  const Table& table_;
  Execution execution_;
  std::optional<SideSizes> reference_;
  std::optional<SideSizes> candidate_;
  std::optional<CountSums> counts_;
  std::optional<Information> information_;
  std::optional<Information> expected_information_;
  std::optional<ShareSums> shares_;
  std::optional<ChiValues> chi_;
  std::optional<ClusterId> same_clusters_;
  std::optional<Count> optimal_weight_;
};

}  // namespace clustcmp

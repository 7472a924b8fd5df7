#pragma once

#include <string>
#include <unordered_map>

#include "clustcmp/io/label_column.hpp"
#include "engine/ranks.hpp"

namespace clustcmp {

/// The clusters of one side of the finished table, on every rank.
struct KnownClusters {
  bool is_text = false;
  std::unordered_map<std::string, ClusterId> by_name;
};

/// Collective. `labels` are those of rank 0, and null on the others.
[[nodiscard]] KnownClusters share_clusters(const Labels* labels, const Ranks& ranks);

/// One thread's way to read a column again, as the table's clusters.
class ClusterFinder {
 public:
  ClusterFinder(const LabelColumn& column, const KnownClusters& known)
      : known_(known), coder_(column.type()), reader_(column.reader(coder_)) {}

  /// no_cluster for an item whose label is missing, or is not in the table as it was ignored.
  [[nodiscard]] std::span<const ClusterId> read(std::uint64_t first, std::size_t count);

 private:
  [[nodiscard]] ClusterId look_up(Key key) const;

  const KnownClusters& known_;
  LabelCoder coder_;
  std::unique_ptr<LabelReader> reader_;
  std::unordered_map<Key, ClusterId> seen_;
  std::vector<ClusterId> clusters_;
};

}  // namespace clustcmp

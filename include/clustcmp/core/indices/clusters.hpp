#pragma once

#include <array>
#include <map>
#include <vector>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/pairing/pairing.hpp"
#include "clustcmp/core/table/table.hpp"

// Scores of single clusters. Ties go to the lower label.
namespace clustcmp {

/// The reference's, then the candidate's.
template <class T>
using BySide = std::array<T, 2>;

/// A cluster's items in one cluster of the other side.
struct Part {
  ClusterId other = no_cluster;
  Count items = 0;
};

struct ClusterScore {
  PreciseSum vi;  // its term of its side's vi: alike for clusters with the same parts in any order
  Count overlap = 0;
  ClusterId best = no_cluster;  // the cluster that it overlaps most
  ClusterId parts : 31 = 0;
  ClusterId shares_another : 1 = 0;  // a cluster that it overlaps has more items than that
};

/// What happened to a cluster of `side` on the way from the reference to the candidate: it is the "same", or
/// was "merged", "split" or "mixed".
[[nodiscard]] std::string_view change_of(const ClusterScore& score, std::size_t side);

struct SideScores {
  double vi = 0;  // vi_split for the reference and vi_merge for the candidate, in nats
  Buffer<ClusterScore> clusters;
};

/// Takes one pass over the cells.
[[nodiscard]] BySide<SideScores> cluster_scores(const Table& table);

struct SideCluster {
  std::uint32_t side;
  ClusterId cluster;
};

/// The clusters of both sides, from the largest `vi` down. Of equals the reference's come first.
[[nodiscard]] Buffer<SideCluster> by_largest_vi(const BySide<SideScores>& scores);

using PartsByCluster = std::map<ClusterId, std::vector<Part>>;
/// Up to `most` parts of each chosen cluster, from the largest down. Takes one pass over the cells.
[[nodiscard]] BySide<PartsByCluster> largest_parts(const Table& table,
                                                   const BySide<std::vector<ClusterId>>& chosen,
                                                   std::size_t most);

/// Each cluster's partner, or no_cluster.
[[nodiscard]] BySide<Buffer<ClusterId>> partners_of(const Table& table, const Pairing<Count>& pairing);

struct ClusterOverlap {
  Count items = 0;
  BySide<Count> sizes{};
  double jaccard = 0;  // the items in both clusters, over those in either
};

/// One of the two may be no_cluster, which holds no item.
[[nodiscard]] ClusterOverlap overlap_of(const Table& table, ClusterId row, ClusterId column);

}  // namespace clustcmp

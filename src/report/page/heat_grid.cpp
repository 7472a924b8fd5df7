#include "report/page/heat_grid.hpp"

#include <algorithm>

#include "clustcmp/core/base/radix_sort.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp::page {
namespace {

constexpr std::size_t labelled_bins = 72;  // up to which there is room for a label each
constexpr std::size_t most_paired_bins = 125;
constexpr std::size_t least_unpaired_bins = 12;
constexpr std::size_t unlabelled_unpaired_bins = most_paired_bins / 3;  // a quarter of the picture

using BinId = std::uint16_t;

/// Puts each side's clusters into bins, in the order given.
class Binning {
 public:
  Binning(const Side& side, std::vector<Bin>& bins)
      : side_(side), bins_(bins), bin_of_(side.clusters(), UINT16_MAX) {}

  void append(std::span<const ClusterId> clusters, std::size_t most_bins) {
    const std::size_t bins = std::min(most_bins, clusters.size());
    for (std::size_t bin = 0, place = 0; bin < bins; ++bin) {
      bins_.push_back({clusters[place]});
      for (; place < (bin + 1) * clusters.size() / bins; ++place) {
        bin_of_[clusters[place]] = static_cast<BinId>(bins_.size() - 1);
        ++bins_.back().clusters;
        bins_.back().items += side_.sizes[clusters[place]];
      }
    }
  }

  /// Past every bin until the cluster is appended.
  [[nodiscard]] BinId bin_of(ClusterId cluster) const { return bin_of_[cluster]; }

 private:
  const Side& side_;
  std::vector<Bin>& bins_;
  Buffer<BinId> bin_of_;
};

Buffer<ClusterId> largest_first(const Side& side, bool paired) {
  Buffer<ClusterId> clusters;
  for (ClusterId cluster = 0; cluster < side.clusters(); ++cluster) {
    if ((side.partners[cluster] != no_cluster) == paired) clusters.push_back(cluster);
  }
  radix_sort(clusters, [&](ClusterId cluster) { return ~side.sizes[cluster]; });
  return clusters;
}

}  // namespace

HeatGrid heat_grid(const Table& table, const Sides& sides) {
  HeatGrid grid;
  std::array axes{Binning(sides[0], grid.bins[0]), Binning(sides[1], grid.bins[1])};
  const Buffer<ClusterId> paired_rows = largest_first(sides[0], true);
  Buffer<ClusterId> paired_columns(paired_rows.size());
  std::ranges::transform(paired_rows, paired_columns.begin(),
                         [&](ClusterId row) { return sides[0].partners[row]; });
  axes[0].append(paired_rows, most_paired_bins);
  axes[1].append(paired_columns, most_paired_bins);
  grid.paired_bins = grid.bins[0].size();

  const std::size_t unpaired_bins = grid.paired_bins + least_unpaired_bins <= labelled_bins
                                        ? labelled_bins - grid.paired_bins
                                        : unlabelled_unpaired_bins;
  for (const int side : {0, 1}) {
    Buffer<ClusterId> unpaired = largest_first(sides[side], false);
    Buffer<BinId> best_bins(sides[side].clusters());
    std::ranges::transform(sides[side].scores.clusters, best_bins.begin(), [&](const ClusterScore& score) {
      return std::min<BinId>(axes[1 - side].bin_of(score.best), grid.paired_bins);
    });
    radix_sort(unpaired, [&](ClusterId cluster) { return best_bins[cluster]; });
    // Fewer unpaired clusters get fewer bins, so that they take no more than their share of the picture.
    const std::size_t in_proportion = paired_rows.empty()
                                          ? unpaired_bins
                                          : divide_up(unpaired.size() * grid.paired_bins, paired_rows.size());
    axes[side].append(unpaired, std::min(unpaired_bins, in_proportion));
  }

  grid.counts.resize(grid.bins[0].size() * grid.bins[1].size());
  grid.paired_items.resize(grid.paired_bins);
  table.for_each_cell([&](ClusterId row, ClusterId column, Count count) {
    grid.counts[axes[0].bin_of(row) * grid.bins[1].size() + axes[1].bin_of(column)] += count;
    if (sides[0].partners[row] == column) grid.paired_items[axes[0].bin_of(row)] += count;
  });
  return grid;
}

}  // namespace clustcmp::page

#include "clustcmp/core/pairing/centroid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace {

/// One side's centroids that are still free. They are stored in groups, feature by feature, so that
/// the distances to a group are computed side by side.
class FreeCentroids {
 public:
  FreeCentroids(const Points& sums, std::span<const Count> sizes)
      : width_(sums.width),
        coordinates_(divide_up(sizes.size(), group_size) * group_size * width_, 0.0),
        clusters_(sizes.size()),
        places_(sizes.size()) {
    std::iota(clusters_.begin(), clusters_.end(), 0);
    std::iota(places_.begin(), places_.end(), 0);
    for (const ClusterId cluster : clusters_) {
      for (std::size_t feature = 0; feature < width_; ++feature) {
        const double sum = sums.row(cluster)[feature];
        if (!std::isfinite(sum)) throw Error("the features are too large to add up: scale them down");
        coordinates_[index(cluster, feature)] = sum / static_cast<double>(sizes[cluster]);
      }
    }
  }

  [[nodiscard]] ClusterId any() const { return clusters_.back(); }

  void copy(ClusterId cluster, std::span<double> point) const {
    for (std::size_t feature = 0; feature < width_; ++feature) {
      point[feature] = coordinates_[index(places_[cluster], feature)];
    }
  }

  [[nodiscard]] ClusterId nearest(std::span<const double> point, const Execution& execution) const {
    constexpr std::size_t task_values = 1 << 19;
    const std::size_t grain = (task_values / width_ / group_size + 1) * group_size;
    if (clusters_.size() <= grain) return nearest_among(0, clusters_.size(), point).second;
    std::vector<Neighbour> found(divide_up(clusters_.size(), grain));
    execution.for_ranges(clusters_.size(), grain, [&](std::size_t begin, std::size_t end) {
      found[begin / grain] = nearest_among(begin, end, point);
    });
    return std::ranges::min(found).second;
  }

  void remove(ClusterId cluster) {
    const ClusterId place = places_[cluster];
    for (std::size_t feature = 0; feature < width_; ++feature) {
      coordinates_[index(place, feature)] = coordinates_[index(clusters_.size() - 1, feature)];
    }
    clusters_[place] = clusters_.back();
    places_[clusters_[place]] = place;
    clusters_.pop_back();
  }

 private:
  static constexpr std::size_t group_size = 16;
  using Neighbour = std::pair<double, ClusterId>;  // the squared distance comes first

  [[nodiscard]] std::size_t index(std::size_t place, std::size_t feature) const {
    return (place / group_size * width_ + feature) * group_size + place % group_size;
  }

  [[nodiscard]] Neighbour nearest_among(std::size_t begin, std::size_t end,
                                        std::span<const double> point) const {
    Neighbour best{INFINITY, no_cluster};
    for (std::size_t first = begin; first < end; first += group_size) {
      std::array<double, group_size> squares{};
      const double* coordinate = &coordinates_[index(first, 0)];
      for (const double own : point) {
        for (double& square : squares) {
          const double difference = *coordinate++ - own;
          square += difference * difference;
        }
      }
      for (std::size_t i = 0; i < std::min(group_size, end - first); ++i) {
        if (squares[i] <= best.first) best = std::min(best, {squares[i], clusters_[first + i]});
      }
    }
    return best;
  }

  std::size_t width_;
  Buffer<double> coordinates_;
  Buffer<ClusterId> clusters_;  // at each place
  Buffer<ClusterId> places_;    // of each cluster
};

}  // namespace

void check_centroid_work(ClusterId rows, ClusterId columns, std::size_t width) {
  constexpr double most_work = 1e12;
  if (static_cast<double>(rows) * columns * static_cast<double>(width) <= most_work) return;
  throw Error(
      fmt::format("{} by {} clusters with {} features are past the centroid pairing's limit, a product of "
                  "10^12: leave out the features",
                  rows, columns, width));
}

// Two centroids that are each other's nearest are paired whatever is taken before them. Following nearest
// neighbours from side to side always ends in two such, and what is left of that chain stays valid.
Pairing<Count> centroid_pairing(const Table& table, const FeatureSums& sums, const Execution& execution) {
  std::array sides{FreeCentroids(sums.reference, table.row_sizes()),
                   FreeCentroids(sums.candidate, table.column_sizes())};
  Pairing<Count> pairing{Buffer<ClusterId>(table.rows(), no_cluster)};
  std::vector<ClusterId> chain;  // rows at even places, columns at odd ones
  std::vector<double> point(sums.reference.width);
  const ClusterId couples = std::min(table.rows(), table.columns());
  for (ClusterId taken = 0; taken < couples;) {
    if (chain.empty()) chain.push_back(sides[0].any());
    const std::size_t side = (chain.size() - 1) % 2;
    sides[side].copy(chain.back(), point);
    const ClusterId nearest = sides[1 - side].nearest(point, execution);
    if (chain.size() == 1 || nearest != chain[chain.size() - 2]) {
      chain.push_back(nearest);
      continue;
    }
    const ClusterId row = side == 0 ? chain.back() : nearest;
    const ClusterId column = side == 0 ? nearest : chain.back();
    chain.resize(chain.size() - 2);
    sides[0].remove(row);
    sides[1].remove(column);
    if (const Count shared = table.row(row).at(column); shared > 0) {
      pairing.column_of_row[row] = column;
      pairing.weight += shared;
      ++pairing.pairs;
    }
    execution.report({"pairing centroids", ++taken, couples});
  }
  return pairing;
}

}  // namespace clustcmp

#pragma once

#include <cstddef>
#include <span>

#include "clustcmp/core/pairing/pairing.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// A row of `width` numbers for each item or cluster.
struct Points {
  std::size_t width = 1;
  Buffer<double> values;

  [[nodiscard]] static Points zeros(std::size_t count, std::size_t width) {
    return {width, Buffer<double>(count * width, 0.0)};
  }
  [[nodiscard]] std::size_t size() const { return values.size() / width; }
  [[nodiscard]] std::span<const double> row(std::size_t row) const { return {&values[row * width], width}; }

  void add(std::size_t row, std::span<const double> point, double weight = 1) {
    for (std::size_t i = 0; i < width; ++i) values[row * width + i] += weight * point[i];
  }
};

/// The sum of the features of each cluster's items, in a table's order.
struct FeatureSums {
  Points reference;
  Points candidate;
};

/// Throws Error if the clusters of both sides and the features multiply to more than 10^12.
void check_centroid_work(ClusterId rows, ClusterId columns, std::size_t width);

/// The Centroid Ratio pairing: takes the two nearest centroids (Euclidean; ties by row, then column),
/// removes them and repeats. Two clusters that share no item use each other up, but are no pair. Takes
/// O(r c width) time and no memory beyond the centroids'.
[[nodiscard]] Pairing<Count> centroid_pairing(const Table& table, const FeatureSums& sums,
                                              const Execution& execution = Execution());

}  // namespace clustcmp

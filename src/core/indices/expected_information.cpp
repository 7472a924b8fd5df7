// The expectation is a sum over all pairs of a reference and a candidate cluster, of a function of their
// two sizes. That function is smooth, so within an octave of sizes a polynomial through a few nodes gives
// it to rounding, and the sum over the clusters becomes a weighted sum over the nodes.

#include <array>
#include <numbers>

#include "core/indices/hypergeometric.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t octave_nodes = 16;
constexpr std::size_t task_node_pairs = 4096;

/// A size that stands for `weight` clusters.
struct Node {
  Count size;
  double weight;
  double surprise;
};

/// The distinct whole numbers nearest to the Chebyshev points from 0 to `width`.
std::array<Count, octave_nodes> chebyshev_offsets(Count width) {
  std::array<Count, octave_nodes> offsets{};
  for (std::size_t i = 0; i < octave_nodes / 2; ++i) {
    const double place = (1 - std::cos(std::numbers::pi * real(i) / (octave_nodes - 1))) / 2;
    if (i > 0) offsets[i] = std::max<Count>(offsets[i - 1] + 1, std::llround(place * real(width)));
    offsets[octave_nodes - 1 - i] = width - offsets[i];
  }
  return offsets;
}

/// Shares out each group among the nodes by Lagrange's basis polynomials, in barycentric form.
void add_interpolated(std::span<const SizeGroup> octave, std::vector<Node>& nodes) {
  const Count low = octave.front().size;
  const auto offsets = chebyshev_offsets(octave.back().size - low);
  const auto from_node = [&](Count offset, std::size_t i) {
    return real(static_cast<Key>(offset - offsets[i]));
  };
  std::array<double, octave_nodes> scales;
  for (std::size_t i = 0; i < octave_nodes; ++i) {
    scales[i] = 1;
    for (std::size_t other = 0; other < octave_nodes; ++other) {
      if (other != i) scales[i] *= real(offsets.back()) / from_node(offsets[i], other);
    }
  }
  std::array<PreciseSum, octave_nodes> weights;
  for (const auto [size, clusters] : octave) {
    if (const auto* node = std::ranges::find(offsets, size - low); node != offsets.end()) {
      weights[node - offsets.begin()] += clusters;
      continue;
    }
    std::array<double, octave_nodes> basis;
    double total = 0;
    for (std::size_t i = 0; i < octave_nodes; ++i) total += basis[i] = scales[i] / from_node(size - low, i);
    for (std::size_t i = 0; i < octave_nodes; ++i) weights[i] += basis[i] * (clusters / total);
  }
  for (std::size_t i = 0; i < octave_nodes; ++i) nodes.push_back({low + offsets[i], weights[i].value()});
}

/// Sizes past a sixteenth of the items, where the function stops being smooth, are too few to be
/// interpolated.
std::vector<Node> nodes_of(std::span<const SizeGroup> groups, Count items) {
  std::vector<Node> nodes;
  for (auto begin = groups.begin(); begin != groups.end();) {
    const auto end = std::partition_point(begin, groups.end(),
                                          [&](SizeGroup group) { return group.size / 2 < begin->size; });
    const std::span octave(begin, end);
    if (octave.size() > octave_nodes) {
      add_interpolated(octave, nodes);
    } else {
      for (const SizeGroup& group : octave) nodes.push_back({group.size, real(group.clusters)});
    }
    begin = end;
  }
  for (Node& node : nodes) node.surprise = surprise(node.size, items);
  return nodes;
}

struct Sums {
  PreciseSum mutual;
  PreciseSum split;
  PreciseSum merge;

  void add(const Node& row, const Node& column, Count items) {
    const double weight = row.weight * column.weight / real(items);
    const double mean = real(row.size) * real(column.size) / real(items);
    const double information = expected_cell_information(row.size, column.size, items);
    mutual += weight * information;
    // One item cannot be split, and the rounding errors of many such zeros would swamp a small total.
    if (row.size > 1) split += weight * (mean * column.surprise - information);
    if (column.size > 1) merge += weight * (mean * row.surprise - information);
  }
  void operator+=(const Sums& other) {
    mutual += other.mutual;
    split += other.split;
    merge += other.merge;
  }
};

}  // namespace

Information information_by_chance(std::span<const SizeGroup> reference, std::span<const SizeGroup> candidate,
                                  Count items, const Execution& execution) {
  const std::vector<Node> rows = nodes_of(reference, items);
  const std::vector<Node> columns = nodes_of(candidate, items);
  const std::size_t grain = task_node_pairs / columns.size() + 1;
  const Sums total = sum_ranges(rows.size(), grain, execution, [&](std::size_t begin, std::size_t end) {
    Sums sums;
    for (std::size_t row = begin; row < end; ++row) {
      for (const Node& column : columns) sums.add(rows[row], column, items);
    }
    return sums;
  });
  return {total.mutual.value(), total.split.value(), total.merge.value()};
}

}  // namespace clustcmp

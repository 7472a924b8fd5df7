#pragma once

#include <limits>
#include <numeric>
#include <span>
#include <type_traits>

#include "core/pairing/cells.hpp"

namespace clustcmp {

/// Cells in compressed sparse rows: no row is narrow, and a row's columns may be in any order.
template <class Weight>
using Graph = MatrixArrays<Weight>;

/// The same without weights.
struct Pattern {
  ClusterId column_count = 0;
  Buffer<std::uint64_t> starts{0};
  Buffer<ClusterId> columns;
};

template <class Cells>
[[nodiscard]] std::span<const ClusterId> columns_of(const Cells& cells, ClusterId row) {
  return {cells.columns.data() + cells.starts[row], cells.columns.data() + cells.starts[row + 1]};
}

/// Cells is a Graph or a Pattern.
template <class Cells>
[[nodiscard]] Cells transposed(const Cells& cells) {
  constexpr bool has_weights = !std::is_same_v<Cells, Pattern>;
  Cells result;
  result.column_count = static_cast<ClusterId>(cells.starts.size() - 1);
  result.columns.resize(cells.columns.size());
  if constexpr (has_weights) result.weights.resize(cells.columns.size());
  result.starts.assign(cells.column_count + 1, 0);
  for (const ClusterId column : cells.columns) ++result.starts[column];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (ClusterId row = result.column_count; row-- > 0;) {
    for (std::uint64_t cell = cells.starts[row]; cell < cells.starts[row + 1]; ++cell) {
      const std::uint64_t place = --result.starts[cells.columns[cell]];
      result.columns[place] = row;
      if constexpr (has_weights) result.weights[place] = cells.weights[cell];
    }
  }
  return result;
}

/// The rows' or the columns' half of a solution in the making.
template <class Weight>
struct GraphSide {
  explicit GraphSide(ClusterId clusters) : duals(clusters, Weight{}), partners(clusters, no_cluster) {}

  [[nodiscard]] ClusterId size() const { return static_cast<ClusterId>(duals.size()); }

  /// True if the cluster has yet to be paired, or to give up its dual.
  [[nodiscard]] bool is_unsettled(ClusterId cluster) const {
    return partners[cluster] == no_cluster && duals[cluster] > 0;
  }

  [[nodiscard]] Buffer<ClusterId> unsettled() const {
    Buffer<ClusterId> clusters;
    for (ClusterId cluster = 0; cluster < size(); ++cluster) {
      if (is_unsettled(cluster)) clusters.push_back(cluster);
    }
    return clusters;
  }

  Buffer<Weight> duals;
  Buffer<ClusterId> partners;
};

template <class Weight>
void unpair(GraphSide<Weight>& rows, GraphSide<Weight>& columns, ClusterId row) {
  const ClusterId column = std::exchange(rows.partners[row], no_cluster);
  if (column != no_cluster) columns.partners[column] = no_cluster;
}

/// What the solver's steps work on. With the graph transposed and the sides swapped, they work on columns.
template <class Weight>
struct Problem {
  const Graph<Weight>& graph;
  GraphSide<Weight>& rows;
  GraphSide<Weight>& columns;
  WorkMeter& meter;

  void pair(ClusterId row, ClusterId column) const {
    rows.partners[row] = column;
    columns.partners[column] = row;
  }

  [[gnu::always_inline]] void prefetch_row(ClusterId row) const {
    prefetch(graph.starts, row);
    prefetch(rows.duals, row);
  }
  [[gnu::always_inline]] void prefetch_column(ClusterId column) const {
    prefetch(columns.duals, column);
    prefetch(columns.partners, column);
  }
  /// The stage after prefetch_row.
  [[gnu::always_inline]] void prefetch_cells(ClusterId row) const {
    prefetch(graph.columns, graph.starts[row]);
    prefetch(graph.weights, graph.starts[row]);
  }

  /// Fetches, in three stages, what the rows that follow `next` in `queue` will need. Returns the columns of
  /// the nearest of them.
  [[gnu::always_inline]] std::span<const ClusterId> prefetch_after(std::size_t next,
                                                                   std::span<const ClusterId> queue) const {
    constexpr std::size_t ahead = 4;
    if (columns.size() < cached_clusters || next + 3 * ahead >= queue.size()) return {};
    prefetch_row(queue[next + 3 * ahead]);
    prefetch_cells(queue[next + 2 * ahead]);
    const std::span<const ClusterId> nearest = columns_of(graph, queue[next + ahead]);
    for (const ClusterId column : nearest) prefetch_column(column);
    return nearest;
  }
};

inline constexpr int headroom = 4096;

/// True if sums of `headroom` such weights or duals cannot overflow.
template <class Weight>
[[nodiscard]] bool has_headroom(const Buffer<Weight>& values) {
  constexpr Weight limit = std::numeric_limits<Weight>::max() / headroom;
  return std::ranges::all_of(values, [](Weight value) { return value < limit; });
}

/// True if, by a sample, most rows have equal weights.
template <class Weight>
[[nodiscard]] bool has_mostly_level_rows(const Graph<Weight>& graph) {
  constexpr std::size_t samples = 256;
  std::ptrdiff_t lead = 0;
  for (std::size_t row = 0; row + 1 < graph.starts.size(); row += 1 + graph.starts.size() / samples) {
    const std::uint64_t first = graph.starts[row];
    if (first + 1 < graph.starts[row + 1]) lead += graph.weights[first] == graph.weights[first + 1] ? 1 : -1;
  }
  return lead > 0;
}

/// Spreads successive numbers evenly over 32 bits, by the golden ratio.
[[nodiscard]] inline std::uint32_t scattered(std::uint32_t number) { return number * 0x9E3779B9U; }

/// left - right, or 0 if that is negative.
template <class Weight>
[[nodiscard]] Weight excess(Weight left, Weight right) {
  return std::max(left, right) - right;
}

/// The same, but 0 also for real values that differ by rounding alone, so that ties stay ties.
template <class Weight>
[[nodiscard]] Weight clear_excess(Weight left, Weight right) {
  constexpr double rounding = 0x1p-50;  // a few units in the last place
  if constexpr (std::is_floating_point_v<Weight>) return left - right > right * rounding ? left - right : 0;
  return excess(left, right);
}

}  // namespace clustcmp

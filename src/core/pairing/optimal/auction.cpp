// Bertsekas's auction with epsilon-scaling, forward and reverse. It is quick where augmenting paths are long
// and few cells tie. It only supplies a starting point, so its rounding cannot reach the result.

#include "core/pairing/optimal/auction.hpp"

#include <vector>

namespace clustcmp {
namespace {

constexpr double step_ratio = 4;
constexpr double least_step = 0x1p-48;  // of a weight, or rounding would swallow it

/// The greatest gain of a row, the cell that gives it, and the next greatest. Staying unpaired gains 0.
struct Gains {
  double best = 0;
  double second = 0;
  std::uint64_t cell = 0;
};

Gains gains_of(const Market<double>& market, ClusterId row) {
  const Graph<double>& graph = market.graph;
  Gains gains;
  for (std::uint64_t cell = graph.starts[row]; cell < graph.starts[row + 1]; ++cell) {
    const double gain = graph.weights[cell] - market.columns.duals[graph.columns[cell]];
    gains.cell = gain > gains.best ? cell : gains.cell;
    gains.second = std::max(gains.second, std::min(gains.best, gain));
    gains.best = std::max(gains.best, gain);
  }
  market.meter.count(columns_of(graph, row).size());
  return gains;
}

/// Unless the row is within `step` of its best gain, it takes its best column, and raises that column's dual
/// until another would do as well. Returns the row that it outbids, if any.
ClusterId bid(const Market<double>& market, ClusterId row, double step) {
  const auto& [graph, rows, columns, meter] = market;
  const Gains gains = gains_of(market, row);
  if (rows.partners[row] == no_cluster) rows.duals[row] = 0;
  if (gains.best == 0) return no_cluster;
  step = std::max(step, graph.weights[gains.cell] * least_step);
  if (gains.best <= rows.duals[row] + step) return no_cluster;
  unpair(rows, columns, row);
  const ClusterId column = graph.columns[gains.cell];
  rows.duals[row] = excess(gains.second, step);
  columns.duals[column] = graph.weights[gains.cell] - rows.duals[row];
  const ClusterId outbid = columns.partners[column];
  if (outbid != no_cluster) rows.partners[outbid] = no_cluster;
  market.pair(row, column);
  return outbid;
}

/// Lets `bidders`, and then those they outbid, bid until none is left. The last few can take longer than all
/// the others, so the fewer they are, the sooner they are left to the next phase.
void run_bids(const Market<double>& market, Buffer<ClusterId> bidders, double step) {
  constexpr std::size_t least_passes = 4;
  const std::size_t rows = market.rows.size();
  for (std::size_t bids = 0; !bidders.empty(); bids += bidders.size()) {
    if (bids > rows * (least_passes + bidders.size())) return;
    std::size_t kept = 0;
    for (std::size_t next = 0; next < bidders.size(); ++next) {
      market.prefetch_after(next, bidders);
      const ClusterId outbid = bid(market, bidders[next], step);
      if (outbid != no_cluster) bidders[kept++] = outbid;
    }
    bidders.resize(kept);
  }
}

Buffer<ClusterId> all_of(const GraphSide<double>& side) {
  Buffer<ClusterId> clusters(side.size());
  std::iota(clusters.begin(), clusters.end(), 0);
  return clusters;
}

/// A step so fine that what is left to do after it is little.
template <class Weight>
double finest_step(const Buffer<Weight>& weights) {
  constexpr std::size_t samples = 256;
  constexpr double of_median = 0x1p-42;
  constexpr double of_one_item = 1.0 / 64;
  std::vector<Weight> sample;
  for (std::size_t cell = 0; cell < weights.size(); cell += 1 + weights.size() / samples)
    sample.push_back(weights[cell]);
  const auto median = sample.begin() + sample.size() / 2;
  std::ranges::nth_element(sample, median);
  return std::max(*median * of_median, std::is_integral_v<Weight> ? of_one_item : 0.0);
}

/// Gives a paired row the least dual that covers its cells, and unpairs it if its own cell is then not tight.
template <class Weight>
void keep_if_tight(const Market<Weight>& market, ClusterId row) {
  const auto& [graph, rows, columns, meter] = market;
  Weight best{};
  Weight own{};
  for (std::uint64_t cell = graph.starts[row]; cell < graph.starts[row + 1]; ++cell) {
    best = std::max(best, excess(graph.weights[cell], columns.duals[graph.columns[cell]]));
    if (graph.columns[cell] == rows.partners[row]) own = graph.weights[cell];
  }
  rows.duals[row] = best;
  if (clear_excess(best + columns.duals[rows.partners[row]], own) > 0) unpair(rows, columns, row);
}

}  // namespace

template <class Weight>
void estimate_by_auction(const Market<Weight>& market) {
  const Graph<Weight>& exact = market.graph;
  const Graph<double> graph{
      exact.column_count, exact.starts, exact.columns, {exact.weights.begin(), exact.weights.end()}};
  const Graph<double> by_columns = transposed(graph);
  GraphSide<double> rows(market.rows.size());
  GraphSide<double> columns(market.columns.size());
  std::ranges::copy(market.columns.duals, columns.duals.begin());

  const Weight largest = std::ranges::max(exact.weights);
  const double finest = finest_step(exact.weights);
  for (double step = largest / (2 * step_ratio); step > finest; step /= step_ratio) {
    run_bids({graph, rows, columns, market.meter}, all_of(rows), step);
    run_bids({by_columns, columns, rows, market.meter}, columns.unsettled(), step);
  }

  market.rows.partners = std::move(rows.partners);
  market.columns.partners = std::move(columns.partners);
  // Rounding to whole counts makes cells tie again.
  std::ranges::transform(columns.duals, market.columns.duals.begin(), [&](double dual) {
    return std::min(largest, static_cast<Weight>(std::is_integral_v<Weight> ? dual + 0.5 : dual));
  });
  for (ClusterId row = 0; row < market.rows.size(); ++row) {
    if (market.rows.partners[row] != no_cluster) keep_if_tight(market, row);
  }
}

template void estimate_by_auction(const Market<Count>&);
template void estimate_by_auction(const Market<double>&);

}  // namespace clustcmp

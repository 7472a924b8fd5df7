// The auction of Bertsekas (1988) with epsilon-scaling, forward and reverse. It is quick where augmenting
// paths are long and few cells tie. It only supplies a starting point, so its rounding cannot reach the
// result.

#include "core/pairing/optimal/auction.hpp"

#include <array>
#include <cmath>
#include <queue>
#include <vector>

namespace clustcmp {
namespace {

constexpr double step_ratio = 4;
constexpr double first_step = 1.0 / 128;  // of the largest weight
constexpr double least_step = 0x1p-48;    // of a weight, or rounding would swallow it
// With a step this fine, rounding to whole counts makes cells tie again.
constexpr double rounding_step = 1.0 / 16;
// The last step of each attempt, over the median weight.
constexpr std::array precisions{0x1p-20, 0x1p-28, 0x1p-42};

/// The greatest gain of a row, the cell that gives it, and the next greatest. Staying unpaired gains 0.
struct Gains {
  double best = 0;
  double second = 0;
  std::uint64_t cell = 0;
};

Gains gains_of(const Problem<double>& problem, ClusterId row) {
  const Graph<double>& graph = problem.graph;
  Gains gains;
  for (std::uint64_t cell = graph.starts[row]; cell < graph.starts[row + 1]; ++cell) {
    const double gain = graph.weights[cell] - problem.columns.duals[graph.columns[cell]];
    gains.cell = gain > gains.best ? cell : gains.cell;
    gains.second = std::max(gains.second, std::min(gains.best, gain));
    gains.best = std::max(gains.best, gain);
  }
  problem.meter.count(columns_of(graph, row).size());
  return gains;
}

/// Unless the row is within `step` of its best gain, it takes its best column, and raises that column's dual
/// until another would do as well. Returns the row that it outbids, if any.
ClusterId bid(const Problem<double>& problem, ClusterId row, double step) {
  const auto& [graph, rows, columns, meter] = problem;
  const Gains gains = gains_of(problem, row);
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
  problem.pair(row, column);
  return outbid;
}

/// Lets `bidders`, and then those they outbid, bid until none is left. The last few can take longer than all
/// the others, so the fewer they are, the sooner they are left to the next phase.
void run_bids(const Problem<double>& problem, Buffer<ClusterId> bidders, double step) {
  constexpr std::size_t least_passes = 4;
  const std::size_t rows = problem.rows.size();
  for (std::size_t bids = 0; !bidders.empty(); bids += bidders.size()) {
    if (bids > rows * (least_passes + bidders.size())) return;
    std::size_t kept = 0;
    for (std::size_t next = 0; next < bidders.size(); ++next) {
      problem.prefetch_after(next, bidders);
      const ClusterId outbid = bid(problem, bidders[next], step);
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

template <class Weight>
double median_of(const Buffer<Weight>& weights) {
  constexpr std::size_t samples = 256;
  std::vector<Weight> sample;
  for (std::size_t cell = 0; cell < weights.size(); cell += 1 + weights.size() / samples)
    sample.push_back(weights[cell]);
  const auto median = sample.begin() + sample.size() / 2;
  std::ranges::nth_element(sample, median);
  return static_cast<double>(*median);
}

template <class Weight>
Weight paired_weight(const Problem<Weight>& problem, ClusterId row) {
  const std::span<const ClusterId> columns = columns_of(problem.graph, row);
  const auto place = std::ranges::find(columns, problem.rows.partners[row]) - columns.begin();
  return problem.graph.weights[problem.graph.starts[row] + place];
}

/// The crossover from an estimate to the least duals that suit its pairs. Those are sums of weights, so cells
/// that should tie do. Dijkstra's algorithm finds how far each column's estimate can fall, and which cell
/// stops it there. The problem already has the estimate's pairs.
template <class Weight>
void cross_over(const Problem<double>& estimate, double step, const Problem<Weight>& problem) {
  const Graph<Weight>& graph = problem.graph;
  Buffer<double> falls = estimate.columns.duals;
  Buffer<Total<Weight>> least(falls.size(), 0);
  using Fall = std::pair<double, ClusterId>;
  std::priority_queue<Fall, Buffer<Fall>, std::greater<>> queue;
  const auto scan = [&](ClusterId row, double estimated_dual, double fall, Total<Weight> dual) {
    problem.meter.count(columns_of(graph, row).size());
    for (std::uint64_t cell = graph.starts[row]; cell < graph.starts[row + 1]; ++cell) {
      const ClusterId column = graph.columns[cell];
      // The estimate covers a cell to within a step, unless its row was still bidding.
      const double length =
          estimated_dual + estimate.columns.duals[column] - estimate.graph.weights[cell] + 2 * step;
      if (length < 0 || fall + length >= falls[column]) continue;
      falls[column] = fall + length;
      least[column] = excess<Total<Weight>>(graph.weights[cell], dual);
      queue.emplace(falls[column], column);
    }
  };
  for (ClusterId column = 0; column < falls.size(); ++column) queue.emplace(falls[column], column);
  for (ClusterId row = 0; row < problem.rows.size(); ++row) {
    if (problem.rows.partners[row] == no_cluster) scan(row, 0, 0, 0);
  }
  while (!queue.empty()) {
    const auto [fall, column] = queue.top();
    queue.pop();
    const ClusterId row = problem.columns.partners[column];
    if (fall > falls[column] || row == no_cluster) continue;
    scan(row, estimate.rows.duals[row], fall,
         excess<Total<Weight>>(paired_weight(problem, row), least[column]));
  }
  std::ranges::copy(least, problem.columns.duals.begin());
}

/// Gives a paired row the least dual that covers its cells, and unpairs it if its own cell is then not tight.
template <class Weight>
void keep_if_tight(const Problem<Weight>& problem, ClusterId row) {
  const auto& [graph, rows, columns, meter] = problem;
  Weight best{};
  for (std::uint64_t cell = graph.starts[row]; cell < graph.starts[row + 1]; ++cell) {
    best = std::max(best, excess(graph.weights[cell], columns.duals[graph.columns[cell]]));
  }
  rows.duals[row] = best;
  if (clear_excess(best + columns.duals[rows.partners[row]], paired_weight(problem, row)) > 0)
    unpair(rows, columns, row);
}

}  // namespace

template <class Weight>
bool solve_by_auction(const Problem<Weight>& problem, const std::function<bool()>& finish) {
  const Graph<Weight>& exact = problem.graph;
  const Graph<double> graph{
      exact.column_count, exact.starts, exact.columns, {exact.weights.begin(), exact.weights.end()}};
  const Graph<double> by_columns = transposed(graph);
  GraphSide<double> rows(problem.rows.size());
  GraphSide<double> columns(problem.columns.size());
  std::ranges::copy(problem.columns.duals, columns.duals.begin());
  const Problem<double> estimate{graph, rows, columns, problem.meter};

  const Weight largest = std::ranges::max(exact.weights);
  const double median = median_of(exact.weights);
  double step = static_cast<double>(largest) * first_step * step_ratio;
  const auto can_round = [&] { return std::is_integral_v<Weight> && step <= rounding_step; };
  for (const double precision : precisions) {
    do {
      step /= step_ratio;
      run_bids(estimate, all_of(rows), step);
      run_bids({by_columns, columns, rows, problem.meter}, columns.unsettled(), step);
    } while (step / step_ratio > median * precision && !can_round());
    problem.rows.partners = rows.partners;
    problem.columns.partners = columns.partners;
    if (can_round()) {
      std::ranges::transform(columns.duals, problem.columns.duals.begin(), [&](double dual) {
        return std::min(largest, static_cast<Weight>(std::round(dual)));
      });
    } else {
      cross_over(estimate, step, problem);
    }
    for (ClusterId row = 0; row < problem.rows.size(); ++row) {
      if (problem.rows.partners[row] != no_cluster) keep_if_tight(problem, row);
    }
    if (finish()) return true;
    if (can_round()) break;
  }
  return false;
}

template bool solve_by_auction(const Problem<Count>&, const std::function<bool()>&);
template bool solve_by_auction(const Problem<double>&, const std::function<bool()>&);

}  // namespace clustcmp

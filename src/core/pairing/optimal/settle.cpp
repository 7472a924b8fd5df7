// The primal-dual Hungarian method (Kuhn 1955) on a sparse graph. Most unsettled rows, the roots, need only a
// short search of their own. Where many cells tie, such searches would scan the same rows again and again, so
// they take turns with joint rounds: a maximum matching on the tight cells, then one step of the duals for
// all roots.

#include "core/pairing/optimal/settle.hpp"

#include "clustcmp/core/base/radix_sort.hpp"
#include "core/pairing/optimal/path_search.hpp"
#include "core/pairing/optimal/tight_matching.hpp"

namespace clustcmp {
namespace {

/// Gives an unpaired row the least dual that covers its cells, and a free tight column if it has one.
/// Returns whether that settles it.
template <class Weight, class DualOf>
bool settle_directly(const Problem<Weight>& problem, ClusterId row, DualOf dual_of_column) {
  const Graph<Weight>& graph = problem.graph;
  const auto gain = [&](std::uint64_t cell) {
    return clear_excess(graph.weights[cell], dual_of_column(graph.columns[cell]));
  };
  const std::uint64_t begin = graph.starts[row];
  const std::uint64_t end = graph.starts[row + 1];
  problem.meter.count(end - begin);
  Weight best{};
  for (std::uint64_t cell = begin; cell < end; ++cell) best = std::max(best, gain(cell));
  problem.rows.duals[row] = best;
  if (best == 0) return true;
  for (std::uint64_t cell = begin; cell < end; ++cell) {
    if (gain(cell) != best || problem.columns.partners[graph.columns[cell]] != no_cluster) continue;
    problem.pair(row, graph.columns[cell]);
    return true;
  }
  return false;
}

template <class Weight>
bool settle_directly(const Problem<Weight>& problem, ClusterId row) {
  return settle_directly(problem, row, [&](ClusterId column) { return problem.columns.duals[column]; });
}

/// Returns the rows that cannot be settled directly.
template <class Weight>
Buffer<ClusterId> find_roots(const Problem<Weight>& problem) {
  // At first the columns' duals are all 0, and need not be fetched from all over the memory.
  const bool has_duals = std::ranges::any_of(problem.columns.duals, [](Weight dual) { return dual > 0; });
  const auto zero = [](ClusterId /*column*/) { return Weight{}; };
  Buffer<ClusterId> roots;
  for (ClusterId row = 0; row < problem.rows.size(); ++row) {
    if (problem.rows.partners[row] != no_cluster) continue;
    if (!(has_duals ? settle_directly(problem, row) : settle_directly(problem, row, zero)))
      roots.push_back(row);
  }
  return roots;
}

template <class Weight>
class Roots {
 public:
  Roots(const Problem<Weight>& problem, Buffer<ClusterId> roots)
      : problem_(problem), search_(problem), roots_(std::move(roots)) {}

  /// Whichever of the two methods gets further for its cost gets more of the time.
  bool settle(Effort effort) {
    // Costs are in rows scanned.
    constexpr std::size_t overhead = 1024;
    constexpr std::size_t least_share = 8;  // searches get at least a joint round's cost over this
    constexpr double rounds_per_auction = 16;
    constexpr std::size_t growth = 4;
    // A few roots cost less than the auction, even if overshooting settles only some of them.
    constexpr std::size_t rows_per_few_roots = 256;
    const std::size_t few_roots = problem_.rows.size() / rows_per_few_roots;
    constexpr int most_retries = 3;
    const std::size_t joint_cost = problem_.rows.size();
    const std::size_t least = joint_cost / least_share + overhead;
    double budget = rounds_per_auction * static_cast<double>(joint_cost + overhead);
    double last_rate = 0;
    int retries = most_retries;
    for (std::size_t allowance = least;;) {
      const double single_rate = static_cast<double>(search_singly(allowance) + 1) / allowance;
      if (roots_.empty()) return true;
      const double joint_rate = run_joint_round() / joint_cost;
      if (roots_.empty()) return true;
      budget -= allowance + joint_cost;
      allowance = joint_rate > single_rate ? std::max(least, allowance / growth) : allowance * growth;
      // The easy roots go first, so a rate that has fallen will fall again.
      const double rate = std::max(single_rate, joint_rate);
      const double next_rate = rate * std::min(1.0, rate / std::exchange(last_rate, rate));
      if (effort == Effort::unbounded || roots_.size() <= budget * next_rate) continue;
      if (!overshoot() && (roots_.size() > few_roots || retries-- == 0)) return false;
      last_rate = 0;
      if (roots_.empty()) return true;
      allowance = least;
    }
  }

 private:
  /// Searches from one root at a time, until the long searches have scanned `allowance` rows. Returns how
  /// many roots those have settled.
  std::size_t search_singly(std::size_t allowance) {
    constexpr std::size_t short_search = 4;
    std::size_t settled = 0;
    for (; !roots_.empty(); roots_.pop_back()) {
      const ClusterId root = roots_.back();
      problem_.meter.set_done(problem_.rows.size() - roots_.size());
      prefetch_next_roots();
      if (settle_directly(problem_, root)) continue;
      const std::size_t scanned = search_.settle_one({&root, 1}, allowance + short_search);
      if (problem_.rows.is_unsettled(root)) break;
      if (scanned <= short_search) continue;
      allowance -= scanned - short_search;
      ++settled;
    }
    return settled;
  }

  /// Returns how many roots' worth of progress it made: a root is settled when it has lost all its dual.
  double run_joint_round() {
    const std::size_t before = roots_.size();
    match_tight_cells(problem_);
    collect_roots();
    auto progress = static_cast<double>(before - roots_.size());
    if (roots_.empty()) return progress;
    const Buffer<Weight>& duals = problem_.rows.duals;
    const Weight first_dual = duals[roots_.front()];
    search_.settle_one(roots_, SIZE_MAX);
    const auto step = static_cast<double>(first_dual - duals[roots_.front()]);
    for (const ClusterId root : roots_) progress += step > 0 ? step / (step + duals[root]) : 0;
    std::erase_if(roots_, [&](ClusterId root) { return !problem_.rows.is_unsettled(root); });
    return progress;
  }

  /// For roots that all reach the same large component, where each plain step would settle just one.
  /// Returns false if it does not apply, or hardly helps.
  bool overshoot() {
    constexpr std::size_t roots_per_success = 8;
    const std::size_t before = roots_.size();
    if (!has_headroom(problem_.rows.duals) || !has_headroom(problem_.columns.duals)) return false;
    search_.overshoot(roots_);
    match_tight_cells(problem_);
    collect_roots();
    return roots_.size() + before / roots_per_success < before;
  }

  /// Shuffles them too: along a chain, each root in order would scan all the rows of those before it.
  void collect_roots() {
    roots_ = problem_.rows.unsettled();
    radix_sort(roots_, [](ClusterId root) { return std::uint64_t{scattered(root)}; });
  }

  /// Most searches need just the root's cells, and those of the rows that hold its columns.
  [[gnu::always_inline]] void prefetch_next_roots() const {
    constexpr std::ptrdiff_t ahead = 4;
    const auto& [graph, rows, columns, meter] = problem_;
    if (columns.size() < cached_clusters || roots_.size() <= 4 * ahead) return;
    for (const ClusterId column : columns_of(graph, roots_.end()[-4 * ahead]))
      problem_.prefetch_column(column);
    for (const ClusterId column : columns_of(graph, roots_.end()[-3 * ahead])) {
      if (columns.partners[column] != no_cluster) problem_.prefetch_row(columns.partners[column]);
    }
    for (const ClusterId column : columns_of(graph, roots_.end()[-2 * ahead])) {
      if (columns.partners[column] != no_cluster) problem_.prefetch_cells(columns.partners[column]);
    }
  }

  const Problem<Weight> problem_;
  PathSearch<Weight> search_;
  Buffer<ClusterId> roots_;
};

}  // namespace

template <class Weight>
bool settle_rows(const Problem<Weight>& problem, Effort effort) {
  Buffer<ClusterId> roots = find_roots(problem);
  // Where nearly all cells tie, push-relabel places many roots sooner than their own searches would.
  constexpr std::size_t rows_per_root = 16;
  if (roots.size() > problem.rows.size() / rows_per_root && has_mostly_level_rows(problem.graph)) {
    match_tight_cells(problem);
    roots = problem.rows.unsettled();
  }
  return roots.empty() || Roots<Weight>(problem, std::move(roots)).settle(effort);
}

template bool settle_rows(const Problem<Count>&, Effort);
template bool settle_rows(const Problem<double>&, Effort);

}  // namespace clustcmp

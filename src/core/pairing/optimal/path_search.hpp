#pragma once

#include <limits>
#include <queue>
#include <vector>

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Dijkstra's search for a shortest augmenting path (Jonker and Volgenant 1987), in which a cell's length is
/// its slack: the amount by which its duals exceed it. A path ends at a free column, or at a row that gives
/// up its column and its dual.
template <class Weight>
class PathSearch {
 public:
  explicit PathSearch(const Problem<Weight>& problem)
      : problem_(problem), visit_of_column_(problem.columns.size(), none) {}

  /// Settles one of the unpaired `roots`, unless that takes more than `limit` further rows, and returns how
  /// many it took. Either way, the duals move so that all paths found become tight.
  std::size_t settle_one(std::span<const ClusterId> roots, std::size_t limit) {
    const auto [scanned, is_cut] = search(roots, limit, [&](const Visit& end) { end_ = end; });
    move_duals(roots, is_cut ? reach_ : end_.distance);
    if (!is_cut) augment();
    forget();
    return scanned;
  }

  /// Moves the duals past the nearest end, so that the paths to as many ends as there are roots become tight
  /// at once. Those ends are then free columns with a dual, which are unsettled unless a root takes them.
  void overshoot(std::span<const ClusterId> roots) {
    const std::size_t wanted = roots.size();
    std::priority_queue<Weight> ends;
    std::vector<ClusterId> given_up;
    search(roots, SIZE_MAX, [&](const Visit& end) {
      const bool is_new = end.column == no_cluster || visit_of_column_[end.column] == none;
      if (end.column != no_cluster) record(end);
      if (is_new) ends.push(end.distance);
      if (ends.size() > wanted + 1) ends.pop();
      if (ends.size() > wanted) end_.distance = ends.top();
    });
    // Ends that tie with one too many are left for a plain step.
    Weight distance = ends.top();
    for (; !ends.empty() && distance == end_.distance; ends.pop()) distance = ends.top();
    for (const Visit& visit : visits_) {
      const ClusterId row = problem_.columns.partners[visit.column];
      if (row != no_cluster && visit.distance + problem_.rows.duals[row] < distance) given_up.push_back(row);
    }
    move_duals(roots, distance);
    for (const ClusterId row : given_up) unpair(problem_.rows, problem_.columns, row);
    forget();
  }

 private:
  static constexpr ClusterId none = no_cluster;

  /// The best known way to a column.
  struct Visit {
    Weight distance;
    ClusterId row;
    ClusterId column;
  };
  struct Waiting {
    Weight distance;
    ClusterId visit;
  };
  struct IsFarther {
    bool operator()(const Waiting& left, const Waiting& right) const {
      return left.distance > right.distance;
    }
  };

  /// Scans the rows that are nearer than end_, which `meet(end)` may bring closer. Returns how many, and
  /// whether the `limit` cut it short.
  template <class Meet>
  std::pair<std::size_t, bool> search(std::span<const ClusterId> roots, std::size_t limit, Meet meet) {
    end_ = {std::numeric_limits<Weight>::max(), no_cluster, no_cluster};
    reach_ = 0;
    for (const ClusterId root : roots) scan(root, meet);
    std::size_t scanned = 0;
    for (; reach_ < end_.distance && (scanned < nearest_.size() || advance()); ++scanned) {
      if (scanned == limit) return {scanned, true};
      for (const ClusterId column : problem_.prefetch_after(scanned, nearest_))
        prefetch(visit_of_column_, column);
      scan(nearest_[scanned], meet);
    }
    return {scanned, false};
  }

  /// Follows the cells of a row that lies at the distance reach_.
  template <class Meet>
  void scan(ClusterId row, Meet meet) {
    const Weight dual = problem_.rows.duals[row];
    if (reach_ + dual < end_.distance) meet({reach_ + dual, row, no_cluster});
    const std::uint64_t begin = problem_.graph.starts[row];
    const std::uint64_t end = problem_.graph.starts[row + 1];
    problem_.meter.count(end - begin);
    const ClusterId* const columns = problem_.graph.columns.data();
    const Weight* const weights = problem_.graph.weights.data();
    const Weight* const column_duals = problem_.columns.duals.data();
    Weight room = end_.distance - reach_;
    for (std::uint64_t cell = begin; cell < end; ++cell) {
      const Weight slack = clear_excess(dual + column_duals[columns[cell]], weights[cell]);
      if (slack >= room) continue;
      const Visit visit{reach_ + slack, row, columns[cell]};
      if (problem_.columns.partners[visit.column] == no_cluster) {
        meet(visit);
        room = end_.distance - reach_;
      } else {
        offer(visit);
      }
    }
  }

  /// Returns false if the column already has as short a way.
  bool record(const Visit& visit) {
    ClusterId& index = visit_of_column_[visit.column];
    if (index == none) {
      index = static_cast<ClusterId>(visits_.size());
      visits_.push_back(visit);
    } else if (visit.distance < visits_[index].distance) {
      visits_[index] = visit;
    } else {
      return false;
    }
    return true;
  }

  void offer(const Visit& visit) {
    if (!record(visit)) return;
    if (visit.distance == reach_) return nearest_.push_back(problem_.columns.partners[visit.column]);
    heap_.push_back({visit.distance, visit_of_column_[visit.column]});
    std::ranges::push_heap(heap_, IsFarther());
  }

  /// Moves on to the next column, if one is nearer than the end.
  bool advance() {
    while (!heap_.empty() && heap_.front().distance < end_.distance) {
      const Waiting next = heap_.front();
      std::ranges::pop_heap(heap_, IsFarther());
      heap_.pop_back();
      if (next.distance != visits_[next.visit].distance) continue;
      reach_ = next.distance;
      nearest_.push_back(problem_.columns.partners[visits_[next.visit].column]);
      return true;
    }
    return false;
  }

  void move_duals(std::span<const ClusterId> roots, Weight distance) {
    if (distance == 0) return;
    for (const ClusterId root : roots)
      problem_.rows.duals[root] = excess(problem_.rows.duals[root], distance);
    for (const Visit& visit : visits_) {
      if (visit.distance >= distance) continue;
      const Weight step = distance - visit.distance;
      problem_.columns.duals[visit.column] += step;
      const ClusterId row = problem_.columns.partners[visit.column];
      if (row != no_cluster) problem_.rows.duals[row] = excess(problem_.rows.duals[row], step);
    }
  }

  void augment() {
    if (end_.column == no_cluster) problem_.rows.duals[end_.row] = 0;  // whatever rounding has left
    for (Visit step = end_;;) {
      if (step.column != no_cluster) problem_.columns.partners[step.column] = step.row;
      const ClusterId former = std::exchange(problem_.rows.partners[step.row], step.column);
      if (former == no_cluster) return;
      step = visits_[visit_of_column_[former]];
    }
  }

  void forget() {
    for (const Visit& visit : visits_) visit_of_column_[visit.column] = none;
    visits_.clear();
    nearest_.clear();
    heap_.clear();
  }

  const Problem<Weight> problem_;
  Buffer<ClusterId> visit_of_column_;
  std::vector<Visit> visits_;
  std::vector<ClusterId> nearest_;  // the rows whose distance is final, in the order of scanning
  std::vector<Waiting> heap_;
  Weight reach_{};
  Visit end_{};  // of the shortest path so far
};

}  // namespace clustcmp

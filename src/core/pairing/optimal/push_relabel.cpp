// Push-relabel for bipartite matching (Goldberg and Kennedy 1995), with double pushes in first-in, first-out
// order and regular global relabelling. Its cost hardly depends on the length of the augmenting paths.

#include "core/pairing/optimal/push_relabel.hpp"

namespace clustcmp {
namespace {

class PushRelabel {
 public:
  PushRelabel(const Pattern& pattern, Buffer<ClusterId>& column_of_row, Buffer<ClusterId>& row_of_column,
              WorkMeter& meter)
      : pattern_(pattern),
        transposed_(transposed(pattern)),
        column_of_row_(column_of_row),
        row_of_column_(row_of_column),
        meter_(meter) {
    for (ClusterId row = 0; row < column_of_row.size(); ++row) {
      if (column_of_row[row] == no_cluster && !columns_of(pattern, row).empty()) active_.push_back(row);
    }
  }

  void run() {
    while (!active_.empty()) {
      relabel();
      for (std::size_t pushes = 0; !active_.empty() && pushes <= column_of_row_.size();) {
        pushes += active_.size();
        push_active_rows();
      }
    }
  }

 private:
  static constexpr ClusterId unreachable = no_cluster - 1;
  static constexpr std::size_t ahead = 16;

  /// Makes the labels exact, by a breadth-first search from the free columns.
  void relabel() {
    labels_.assign(row_of_column_.size(), unreachable);
    queue_.resize(labels_.size() + 1);
    std::size_t end = 0;
    for (ClusterId column = 0; column < labels_.size(); ++column) {
      queue_[end] = column;
      end += row_of_column_[column] == no_cluster;
    }
    unseen_ = column_of_row_;
    ClusterId label = 0;
    for (std::size_t next = 0, level_end = end; next < end; ++next) {
      if (next == level_end) {
        ++label;
        level_end = end;
      }
      prefetch_after(next, std::span(queue_).first(end), transposed_, unseen_);
      labels_[queue_[next]] = label;
      for (const ClusterId row : columns_of(transposed_, queue_[next])) {
        queue_[end] = std::exchange(unseen_[row], no_cluster);
        end += queue_[end] != no_cluster;
      }
    }
    meter_.count(pattern_.columns.size());
  }

  /// Each active row takes its lowest column, whose former row becomes active.
  void push_active_rows() {
    std::size_t kept = 0;
    for (std::size_t next = 0; next < active_.size(); ++next) {
      prefetch_after(next, active_, pattern_, labels_, row_of_column_);
      const ClusterId row = active_[next];
      ClusterId lowest = unreachable;
      ClusterId second = unreachable;
      ClusterId choice = no_cluster;
      for (const ClusterId column : columns_of(pattern_, row)) {
        const ClusterId label = labels_[column];
        choice = label < lowest ? column : choice;
        second = std::min(second, std::max(lowest, label));
        lowest = std::min(lowest, label);
      }
      if (choice == no_cluster) continue;
      column_of_row_[row] = choice;
      labels_[choice] = std::min(second + 1, unreachable);
      const ClusterId former = std::exchange(row_of_column_[choice], row);
      if (former == no_cluster) continue;
      column_of_row_[former] = no_cluster;
      active_[kept++] = former;
    }
    meter_.count(active_.size());
    active_.resize(kept);
  }

  /// Fetches, in three stages, what the rows after `next` will need: their starts, columns and `targets`.
  [[gnu::always_inline]] static void prefetch_after(std::size_t next, std::span<const ClusterId> rows,
                                                    const Pattern& pattern, const auto&... targets) {
    if (pattern.column_count < cached_clusters || next + 3 * ahead >= rows.size()) return;
    prefetch(pattern.starts, rows[next + 3 * ahead]);
    prefetch(pattern.columns, pattern.starts[rows[next + 2 * ahead]]);
    for (const ClusterId column : columns_of(pattern, rows[next + ahead])) (prefetch(targets, column), ...);
  }

  const Pattern& pattern_;
  const Pattern transposed_;
  Buffer<ClusterId>& column_of_row_;
  Buffer<ClusterId>& row_of_column_;
  WorkMeter& meter_;
  Buffer<ClusterId> labels_;  // of a column: at most the number of rows that must move before it is free
  Buffer<ClusterId> active_;
  Buffer<ClusterId> queue_;
  Buffer<ClusterId> unseen_;  // each row's column, until the search has reached it
};

}  // namespace

void maximize_pairs(const Pattern& pattern, Buffer<ClusterId>& column_of_row,
                    Buffer<ClusterId>& row_of_column, WorkMeter& meter) {
  PushRelabel(pattern, column_of_row, row_of_column, meter).run();
}

}  // namespace clustcmp

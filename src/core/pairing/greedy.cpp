// Takes cells in their order. Only each row's best free cell waits in the queue, and a row looks for another
// only when its turn comes and that column is gone.

#include <queue>

#include "core/pairing/preferences.hpp"
#include "core/pairing/solvers.hpp"

namespace clustcmp {
namespace {

class FreeColumns {
 public:
  explicit FreeColumns(ClusterId columns) : thresholds_(columns, 0) {}

  [[nodiscard]] bool has(ClusterId column) const { return thresholds_[column] == 0; }
  void take(ClusterId column) { thresholds_[column] = max_narrow; }
  [[gnu::always_inline]] void expect(ClusterId column) const { prefetch(thresholds_, column); }

  template <class Weight>
  [[nodiscard]] bool accepts(ClusterId /*row*/, ClusterId column, Weight /*weight*/) const {
    return has(column);
  }
  std::uint8_t rate(ClusterId /*row*/, NarrowSpan bytes, std::size_t first_column,
                    std::uint8_t* ratings) const {
    return rate_by_excess(bytes, &thresholds_[first_column], 0, ratings);
  }

 private:
  Buffer<std::uint8_t> thresholds_;  // no byte exceeds that of a taken column
};

/// The rows' first bids, sorted once, merged with a heap of their later ones.
template <class Weight>
class BidQueue {
 public:
  explicit BidQueue(Buffer<Bid<Weight>> first_bids) : sorted_(std::move(first_bids)) { sort_bids(sorted_); }

  [[nodiscard]] std::size_t size() const { return sorted_.size() - next_ + later_.size(); }
  [[nodiscard]] std::span<const Bid<Weight>> first_bids_left() const {
    return std::span(sorted_).subspan(next_);
  }
  void push(const Bid<Weight>& bid) { later_.push(bid); }

  Bid<Weight> pop() {
    if (later_.empty() || (next_ < sorted_.size() && later_.top().is_after(sorted_[next_]))) {
      return sorted_[next_++];
    }
    const Bid<Weight> bid = later_.top();
    later_.pop();
    return bid;
  }

 private:
  struct IsAfter {
    bool operator()(const Bid<Weight>& left, const Bid<Weight>& right) const { return left.is_after(right); }
  };

  Buffer<Bid<Weight>> sorted_;
  std::size_t next_ = 0;
  std::priority_queue<Bid<Weight>, Buffer<Bid<Weight>>, IsAfter> later_;
};

}  // namespace

template <class Weight>
Pairing<Weight> solve_greedy(const Matrix<Weight>& matrix, const Execution& execution) {
  WorkMeter meter(execution, "mmm", matrix.rows());
  FreeColumns free_columns(matrix.columns());
  Preferences preferences(matrix, free_columns, meter);
  Buffer<Bid<Weight>> first_bids;
  first_bids.reserve(matrix.rows());
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const RowView<Weight> cells = matrix.row(row);
    const Choice<Weight> choice =
        stored_cells(cells) <= short_row_limit ? first_choice(cells) : preferences.best(row);
    if (choice.column != no_cluster) first_bids.push_back({choice.weight, row, choice.column});
  }

  BidQueue<Weight> queue(std::move(first_bids));
  Buffer<ClusterId> column_of_row(matrix.rows(), no_cluster);
  Total<Weight> total = 0;
  for (ClusterId pairs = 0; queue.size() > 0 && pairs < matrix.columns();) {
    meter.set_done(matrix.rows() - queue.size());
    preferences.expect(queue.first_bids_left());
    const auto [weight, row, column] = queue.pop();
    Choice<Weight> choice{weight, column};
    if (!free_columns.has(column)) choice = preferences.best(row, choice);
    if (choice.weight == weight) {
      column_of_row[row] = choice.column;
      free_columns.take(choice.column);
      total += weight;
      ++pairs;
    } else if (choice.column != no_cluster) {
      queue.push({choice.weight, row, choice.column});
    }
  }
  return make_pairing<Weight>(std::move(column_of_row), total);
}

template Pairing<Count> solve_greedy(const Matrix<Count>&, const Execution&);
template Pairing<double> solve_greedy(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

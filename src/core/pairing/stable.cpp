// Gale and Shapley's deferred acceptance. A row skips the columns that would turn it down at once, which
// changes no outcome: a column's offer only ever improves.

#include "core/pairing/preferences.hpp"
#include "core/pairing/solvers.hpp"

namespace clustcmp {
namespace {

/// The best proposal that each column has had.
template <class Weight>
class Offers {
 public:
  explicit Offers(const Matrix<Weight>& matrix) : offers_(matrix.columns(), Offer{Weight{}, no_cluster}) {
    if (matrix.arrays().narrow.empty()) return;
    thresholds_.assign(matrix.columns(), 0);
    holders_.assign(matrix.columns(), 0);
  }

  [[nodiscard]] bool accepts(ClusterId row, ClusterId column, Weight weight) const {
    const Offer& held = offers_[column];
    return (weight > held.weight) | ((weight == held.weight) & (row < held.row));
  }

  std::uint8_t rate(ClusterId row, NarrowSpan bytes, std::size_t first_column, std::uint8_t* ratings) const {
    return rate_against_offers(bytes, &thresholds_[first_column], &holders_[first_column], row, ratings);
  }

  /// Returns the proposal that the column lets go, whose row is no_cluster if it had none.
  Bid<Weight> hold(const Bid<Weight>& bid) {
    if (!thresholds_.empty()) {
      thresholds_[bid.column] = clipped_to_byte(bid.weight);
      holders_[bid.column] = bid.weight <= max_narrow ? bid.row : 0;
    }
    const Offer former = std::exchange(offers_[bid.column], {bid.weight, bid.row});
    return {former.weight, former.row, bid.column};
  }

  [[nodiscard]] Total<Weight> total() const {
    Total<Weight> total = 0;
    for (const Offer& offer : offers_) total += offer.weight;
    return total;
  }

  [[gnu::always_inline]] void expect(ClusterId column) const { prefetch(offers_, column); }

 private:
  struct Offer {
    Weight weight;
    ClusterId row;
  };

  Buffer<Offer> offers_;
  // The same for bytes to be held against, if the matrix has any. No row is before holder 0.
  Buffer<std::uint8_t> thresholds_;
  Buffer<ClusterId> holders_;
};

template <class Weight>
class Proposals {
 public:
  Proposals(const Matrix<Weight>& matrix, const Execution& execution)
      : matrix_(matrix),
        meter_(execution, "smbp", matrix.rows()),
        offers_(matrix),
        preferences_(matrix, offers_, meter_),
        column_of_row_(matrix.rows(), no_cluster) {}

  /// The order of the proposals does not change the result. Long rows are costly to turn away, so the
  /// strongest of them go first.
  Pairing<Weight> run() && {
    constexpr std::size_t batch = 256;  // short rows wait this long for their columns to reach the cache
    Buffer<Bid<Weight>> short_rows;
    Buffer<Bid<Weight>> long_rows;
    for (ClusterId row = 0; row < matrix_.rows(); ++row) {
      const RowView<Weight> cells = matrix_.row(row);
      const bool is_short = stored_cells(cells) <= short_row_limit;
      const Choice<Weight> choice = is_short ? first_choice(cells) : preferences_.best(row);
      if (choice.column == no_cluster) continue;
      (is_short ? short_rows : long_rows).push_back({choice.weight, row, choice.column});
      offers_.expect(choice.column);
      if (short_rows.size() == batch) propose_all(short_rows);
    }
    propose_all(short_rows);
    sort_bids(long_rows);
    propose_all(long_rows);
    return make_pairing<Weight>(std::move(column_of_row_), offers_.total());
  }

 private:
  void propose_all(Buffer<Bid<Weight>>& bids) {
    for (std::span rest(bids); !rest.empty(); rest = rest.subspan(1)) {
      preferences_.expect(rest);
      propose(rest.front());
      meter_.set_done(++entered_);
    }
    bids.clear();
  }

  /// Goes on with each row that is turned away, until a column had none or a row has no choice left.
  void propose(Bid<Weight> bid) {
    while (bid.row != no_cluster) {
      if (!offers_.accepts(bid.row, bid.column, bid.weight)) {
        const Choice<Weight> next = preferences_.best(bid.row, {bid.weight, bid.column});
        bid = {next.weight, bid.row, next.column};
      }
      column_of_row_[bid.row] = bid.column;
      if (bid.column == no_cluster) return;
      bid = offers_.hold(bid);
    }
  }

  const Matrix<Weight>& matrix_;
  WorkMeter meter_;
  Offers<Weight> offers_;
  Preferences<Weight, Offers<Weight>> preferences_;
  Buffer<ClusterId> column_of_row_;
  ClusterId entered_ = 0;
};

}  // namespace

template <class Weight>
Pairing<Weight> solve_stable(const Matrix<Weight>& matrix, const Execution& execution) {
  return Proposals(matrix, execution).run();
}

template Pairing<Count> solve_stable(const Matrix<Count>&, const Execution&);
template Pairing<double> solve_stable(const Matrix<double>&, const Execution&);

}  // namespace clustcmp

#pragma once

#include <cstring>
#include <unordered_map>
#include <vector>

#include "clustcmp/core/base/radix_sort.hpp"
#include "core/pairing/cells.hpp"
#include "core/pairing/row_kernels.hpp"

namespace clustcmp {

/// A row with its best cell, in the order of the cells.
template <class Weight>
struct Bid {
  Weight weight;
  ClusterId row;
  ClusterId column;

  [[nodiscard]] bool is_after(const Bid& other) const {
    return weight != other.weight ? weight < other.weight : row > other.row;
  }
};

/// Finds each row's earliest cell among those that the columns still accept. However often a row asks, its
/// bytes are read about once per distinct value, and its listed cells a few dozen times.
///
/// `Columns` never accepts a cell that it once refused. It has `expect(column)`, which prefetches,
/// `accepts(row, column, weight)`, and `rate(row, bytes, first_column, ratings)`, which copies the accepted
/// bytes, zeroes the others and returns the largest.
template <class Weight, class Columns>
class Preferences {
 public:
  Preferences(const Matrix<Weight>& matrix, const Columns& columns, WorkMeter& meter)
      : matrix_(matrix), columns_(columns), meter_(meter) {}

  /// `lost` is the row's previous choice, if it had one.
  [[nodiscard]] Choice<Weight> best(ClusterId row, const Choice<Weight>& lost = {}) {
    const RowView<Weight> cells = matrix_.row(row);
    meter_.count(stored_cells(cells));
    if (stored_cells(cells) <= short_row_limit) return scan(row, cells);
    // Any listed cell is larger than all bytes.
    if (!cells.narrow.empty() && lost.column != no_cluster && lost.weight <= max_narrow) {
      return next_byte(row, cells.narrow, lost);
    }
    const Choice<Weight> listed = best_listed(row, {{}, cells.columns, cells.weights});
    if (listed.column != no_cluster || cells.narrow.empty()) return listed;
    return best_byte(row, cells.narrow, 0, cells.narrow.size());
  }

  /// Fetches, in three stages, what the next few of `bids` will need if their columns refuse them.
  [[gnu::always_inline]] void expect(std::span<const Bid<Weight>> bids) const {
    constexpr std::size_t ahead = 8;
    const MatrixArrays<Weight>& arrays = matrix_.arrays();
    if (matrix_.columns() < cached_clusters || bids.size() <= 3 * ahead) return;
    const auto is_refused = [&](const Bid<Weight>& bid) {
      return !columns_.accepts(bid.row, bid.column, bid.weight);
    };
    prefetch(arrays.starts, bids[3 * ahead].row);
    columns_.expect(bids[3 * ahead].column);
    // A row that will not be read has the first row fetched in its place, which spares a branch.
    const std::uint64_t start = arrays.starts[bids[2 * ahead].row * is_refused(bids[2 * ahead])];
    prefetch(arrays.columns, start);
    prefetch(arrays.weights, start);
    if (!is_refused(bids[ahead])) return;
    const std::span columns = matrix_.row(bids[ahead].row).columns;
    for (const ClusterId column : columns.first(std::min(columns.size(), short_row_limit)))
      columns_.expect(column);
  }

 private:
  static constexpr std::uint8_t scans_before_listing = 6;
  static constexpr std::size_t first_choices = 8;

  /// A row's next choices, of which it gets more each time.
  struct List {
    std::vector<Choice<Weight>> choices;  // the best is last
    std::size_t wanted = first_choices / 2;
  };

  [[nodiscard]] Choice<Weight> scan(ClusterId row, const RowView<Weight>& cells) const {
    return first_choice(
        cells, [&](ClusterId column, Weight weight) { return columns_.accepts(row, column, weight); });
  }

  [[nodiscard]] Choice<Weight> best_byte(ClusterId row, NarrowSpan bytes, std::size_t begin,
                                         std::size_t end) {
    ratings_.resize(bytes.size());
    const std::uint8_t largest =
        columns_.rate(row, bytes.subspan(begin, end - begin), begin, ratings_.data());
    if (largest == 0) return {};
    const auto* place = static_cast<std::uint8_t*>(std::memchr(ratings_.data(), largest, end - begin));
    return {static_cast<Weight>(largest), static_cast<ClusterId>(begin + (place - ratings_.data()))};
  }

  /// A cell as good as the lost one can only lie after it, and ends the search.
  [[nodiscard]] Choice<Weight> next_byte(ClusterId row, NarrowSpan bytes, const Choice<Weight>& lost) {
    Choice<Weight> best;
    constexpr std::size_t first_length = 128;
    constexpr std::size_t growth = 4;
    for (std::size_t begin = lost.column, length = first_length; begin < bytes.size(); length *= growth) {
      const Choice<Weight> found = best_byte(row, bytes, begin, std::min(begin + length, bytes.size()));
      begin += length;
      if (found.weight == lost.weight) return found;
      if (found.weight > best.weight) best = found;
    }
    const Choice<Weight> before = best_byte(row, bytes, 0, lost.column);
    return before.weight >= best.weight ? before : best;
  }

  [[nodiscard]] Choice<Weight> best_listed(ClusterId row, const RowView<Weight>& cells) {
    if (cells.columns.size() <= short_row_limit) return scan(row, cells);
    if (scans_.empty()) scans_.assign(matrix_.rows(), 0);
    if (scans_[row] < scans_before_listing) {
      ++scans_[row];
      return scan_long(row, cells);
    }
    List& list = lists_[row];
    auto& choices = list.choices;
    while (!choices.empty() && !columns_.accepts(row, choices.back().column, choices.back().weight)) {
      choices.pop_back();
    }
    if (choices.empty()) refill(list, row, cells);
    return choices.empty() ? Choice<Weight>{} : choices.back();
  }

  /// Few cells of a long row beat the best so far, so only those look at their columns.
  [[nodiscard]] Choice<Weight> scan_long(ClusterId row, const RowView<Weight>& cells) const {
    Choice<Weight> best;
    cells.for_each([&](ClusterId column, Weight weight) {
      if (weight > best.weight && columns_.accepts(row, column, weight)) best = {weight, column};
    });
    return best;
  }

  void refill(List& list, ClusterId row, const RowView<Weight>& cells) {
    constexpr std::size_t cells_per_choice = 16;  // which keeps the list well below the row's own size
    list.wanted = std::min(2 * list.wanted, first_choices + cells.columns.size() / cells_per_choice);
    std::int64_t* const ratings = top_.ratings(cells.columns.size());
    for (std::size_t i = 0; i < cells.columns.size(); ++i) {
      ratings[i] = order_key(cells.weights[i]) * columns_.accepts(row, cells.columns[i], cells.weights[i]);
    }
    for (const ClusterId place : top_.highest(list.wanted, 0)) {
      list.choices.push_back({cells.weights[place], cells.columns[place]});
    }
    std::ranges::sort(list.choices, [](const Choice<Weight>& left, const Choice<Weight>& right) {
      return left.weight != right.weight ? left.weight < right.weight : left.column > right.column;
    });
  }

  const Matrix<Weight>& matrix_;
  const Columns& columns_;
  WorkMeter& meter_;
  Buffer<std::uint8_t> scans_;
  std::unordered_map<ClusterId, List> lists_;
  std::vector<std::uint8_t> ratings_;
  TopRatings<std::int64_t> top_;
};

/// Sorts bids that are in row order.
template <class Weight>
void sort_bids(Buffer<Bid<Weight>>& bids) {
  radix_sort(bids, [](const Bid<Weight>& bid) { return ~order_key(bid.weight); });
}

}  // namespace clustcmp

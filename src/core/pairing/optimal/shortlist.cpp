#include "core/pairing/optimal/shortlist.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t best_per_row = 12;
constexpr std::size_t samples_per_row = 3;
// A column's share of a round's new cells, over a row's.
constexpr std::size_t column_share = 3;
// Tables that need more rounds than this get ever more cells a round, which bounds the rounds.
constexpr unsigned usual_rounds = 6;
// A shortlist is far from done if more than one row in so many has an uncovered cell.
constexpr std::size_t far_from_done = 256;

/// Cells that are tight now are the first to be uncovered when the duals move, so they are listed as well.
template <class Weight>
Weight just_below(Weight dual) {
  constexpr double beyond_rounding = 0x1p-40;
  if constexpr (std::is_floating_point_v<Weight>) return dual * (1 - beyond_rounding);
  return excess<Weight>(dual, 1);
}

}  // namespace

template <class Weight>
void Shortlist<Weight>::begin_round(const GraphSide<Weight>& columns) {
  wanted_ =
      std::min<std::size_t>(++round_ > usual_rounds ? wanted_ * 3 / 2 : best_per_row, matrix_.columns());
  additions_.assign(matrix_.columns(), Additions{});
  thresholds_ = columns.duals;
  if (matrix_.arrays().narrow.empty()) return;
  byte_thresholds_.resize(matrix_.columns());
  std::ranges::transform(thresholds_, byte_thresholds_.begin(), clipped_to_byte<Weight>);
}

template <class Weight>
void Shortlist<Weight>::keep(const Graph<Weight>& before, ClusterId row) {
  const std::span<const ClusterId> columns = columns_of(before, row);
  const Weight* const weights = before.weights.data() + before.starts[row];
  graph_.columns.insert(graph_.columns.end(), columns.begin(), columns.end());
  graph_.weights.insert(graph_.weights.end(), weights, weights + columns.size());
  for (const ClusterId column : columns) additions_[column].last_row = row;
}

/// A column that has had more than its share raises its threshold. That spreads rows that all want the same
/// columns, and keeps the list short where rows far outnumber columns.
template <class Weight>
void Shortlist<Weight>::add(ClusterId row, ClusterId column, Weight weight, Weight dual) {
  Additions& additions = additions_[column];
  if (std::exchange(additions.last_row, row) == row) return;
  graph_.columns.push_back(column);
  graph_.weights.push_back(weight);
  if (++additions.cells < column_share * wanted_) return;
  additions.cells = 0;
  thresholds_[column] = std::max(thresholds_[column], excess(weight, dual));
  if (!byte_thresholds_.empty()) byte_thresholds_[column] = clipped_to_byte(thresholds_[column]);
}

/// Picks the best cells, and a few others from all over the row. While the duals are far off, the best
/// cells of all rows lie in the same few columns, and it is the others that lead the duals to their place.
template <class Weight>
template <class Rating, class Add>
void Shortlist<Weight>::pick(TopRatings<Rating>& top, std::span<const Rating> ratings, ClusterId row,
                             Add add_place) {
  const std::size_t first = scattered(row + round_ * matrix_.rows()) * std::uint64_t{ratings.size()} >> 32;
  const std::span<const ClusterId> best = top.highest(wanted_, first);
  for (const ClusterId place : best) add_place(place);
  if (best.size() < wanted_) return;
  const std::size_t stride = ratings.size() / samples_per_row;
  for (std::size_t sample = 0; sample < samples_per_row; ++sample) {
    const auto begin = ratings.begin() + (first + sample * stride) % ratings.size();
    const auto end = begin + std::min<std::size_t>(ratings.end() - begin, stride);
    const auto place = std::find_if(begin, end, [](Rating rating) { return rating > 0; });
    if (place != end) add_place(place - ratings.begin());
  }
}

template <class Weight>
void Shortlist<Weight>::add_from(ClusterId row, Weight dual) {
  const RowView<Weight> cells = matrix_.row(row);
  meter_.count(stored_cells(cells));
  if (stored_cells(cells) <= short_row_limit) {
    return cells.for_each([&](ClusterId column, Weight weight) {
      if (clear_excess(weight, dual + thresholds_[column]) > 0) add(row, column, weight, dual);
    });
  }
  const Weight offset = just_below(dual);
  if (const NarrowSpan bytes = cells.narrow; !bytes.empty()) {
    std::uint8_t* const ratings = top_bytes_.ratings(bytes.size());
    if (rate_by_excess(bytes, byte_thresholds_.data(), clipped_to_byte(offset), ratings) > 0) {
      pick(top_bytes_, {ratings, bytes.size()}, row,
           [&](ClusterId column) { add(row, column, bytes[column], dual); });
    }
  }
  std::int64_t* const ratings = top_listed_.ratings(cells.columns.size());
  if (rate_listed(cells, thresholds_.data(), offset, ratings)) {
    pick(top_listed_, {ratings, cells.columns.size()}, row,
         [&](ClusterId place) { add(row, cells.columns[place], cells.weights[place], dual); });
  }
}

/// Karp and Sipser's rule: of a row's largest cells, take that whose column has the fewest cells.
template <class Weight>
Buffer<Choice<Weight>> Shortlist<Weight>::least_wanted() const {
  Buffer<ClusterId> degrees(matrix_.columns(), 0);
  for (ClusterId row = 0; row < matrix_.rows(); ++row)
    matrix_.row(row).for_each([&](ClusterId column, Weight /*weight*/) { ++degrees[column]; });
  Buffer<Choice<Weight>> choices(matrix_.rows(), Choice<Weight>());
  for (ClusterId row = 0; row < matrix_.rows(); ++row) {
    Choice<Weight>& best = choices[row];
    meter_.count(stored_cells(matrix_.row(row)));
    matrix_.row(row).for_each([&](ClusterId column, Weight weight) {
      if (weight > best.weight || (weight == best.weight && degrees[column] < degrees[best.column]))
        best = {weight, column};
    });
  }
  return choices;
}

/// Among many equal cells, the few that a heaviest pairing needs may be missed round after round. The duals
/// have then moved to make up for them, and are best forgotten.
template <class Weight>
void Shortlist<Weight>::start_again(GraphSide<Weight>& rows, GraphSide<Weight>& columns) {
  const Buffer<Choice<Weight>> choices = least_wanted();
  const Graph<Weight> before = std::exchange(graph_, {matrix_.columns()});
  additions_.assign(matrix_.columns(), Additions{});
  for (ClusterId row = 0; row < rows.size(); ++row) {
    keep(before, row);
    if (choices[row].column != no_cluster) add(row, choices[row].column, choices[row].weight, 0);
    graph_.starts.push_back(graph_.columns.size());
  }
  rows = GraphSide<Weight>(rows.size());
  columns = GraphSide<Weight>(columns.size());
}

template <class Weight>
bool Shortlist<Weight>::extend(GraphSide<Weight>& rows, GraphSide<Weight>& columns) {
  begin_round(columns);
  const Graph<Weight> before = std::exchange(graph_, {matrix_.columns()});
  const std::size_t expected = before.columns.size() + 2 * wanted_ * std::min(rows.size(), columns.size());
  graph_.starts.reserve(rows.size() + 1);
  graph_.columns.reserve(expected);
  graph_.weights.reserve(expected);
  std::size_t uncovered_rows = 0;
  for (ClusterId row = 0; row < rows.size(); ++row) {
    if (round_ > 1) keep(before, row);
    const std::size_t first_new = graph_.columns.size();
    add_from(row, rows.duals[row]);
    graph_.starts.push_back(graph_.columns.size());
    for (std::size_t cell = first_new; cell < graph_.columns.size(); ++cell) {
      if (clear_excess(graph_.weights[cell], rows.duals[row] + columns.duals[graph_.columns[cell]]) == 0)
        continue;
      unpair(rows, columns, row);
      ++uncovered_rows;
      break;
    }
  }
  if (round_ == usual_rounds && uncovered_rows > rows.size() / far_from_done) start_again(rows, columns);
  return uncovered_rows > 0;
}

template class Shortlist<Count>;
template class Shortlist<double>;

}  // namespace clustcmp

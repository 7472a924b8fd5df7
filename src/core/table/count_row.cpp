#include "clustcmp/core/table/count_row.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/table/narrow_kernels.hpp"

namespace clustcmp {

ColumnMove::ColumnMove(Buffer<ClusterId> places) : places_(std::move(places)) {
  constexpr std::size_t least_mean_length = 16;
  for (ClusterId column = 0; column < places_.size(); ++column) {
    if (places_[column] == no_cluster) continue;
    if (column == 0 || places_[column - 1] == no_cluster || places_[column] != places_[column - 1] + 1) {
      stretches_.push_back({column, 0});
    }
    ++stretches_.back().length;
    if (stretches_.size() > places_.size() / least_mean_length) {
      stretches_ = {};
      return;
    }
  }
}

void ColumnMove::copy(std::span<const std::uint8_t> from, std::uint8_t* to) const {
  for (const auto [first, length] : stretches_) std::memcpy(to + places_[first], &from[first], length);
  if (!stretches_.empty()) return;
  const ClusterId* const places = places_.data();
  // A column without a place is written too, as a branch could not be foreseen. It holds 0, as `to` does.
  std::size_t end = from.size();
  while (end > 0 && places[end - 1] == no_cluster) --end;
  for (std::size_t column = 0, next = 0; column < end; ++column) {
    const std::size_t has_place = places[column] != no_cluster ? 1 : 0;
    next += (places[column] - next) & -has_place;
    to[next] = from[column];
    next += has_place;
  }
}

void CountRow::clear() {
  narrow_.clear();
  columns_.clear();
  counts_.clear();
  carries_.clear();
}

/// Adds a cell that lies past all listed ones, as a byte if the row is narrow and it fits.
void CountRow::list(ClusterId column, Count count) {
  if (!narrow_.empty()) {
    narrow_[column] = count <= max_narrow ? static_cast<std::uint8_t>(count) : 0;
    if (count <= max_narrow) return;
  }
  columns_.push_back(column);
  counts_.push_back(count);
}

RowView<Count> CountRow::reformed(const RowView<Count>& row) {
  const std::size_t small_cells =
      row.narrow.empty() ? std::ranges::count_if(row.weights, [](Count count) { return count <= max_narrow; })
                         : count_nonzero(row.narrow);
  const bool narrow = narrow_is_smaller(small_cells, column_count_);
  if (narrow == !row.narrow.empty()) return row;
  clear();
  if (!narrow && row.columns.empty()) {
    columns_.resize(small_cells);
    counts_.resize(small_cells);
    find_nonzero(row.narrow, columns_.data());
    std::ranges::transform(columns_, counts_.begin(), [&](ClusterId column) { return row.narrow[column]; });
    return view();
  }
  if (narrow) narrow_.resize(column_count_);
  row.for_each([&](ClusterId column, Count count) { list(column, count); });
  return view();
}

/// Takes no branch on which side comes next, as that is a coin toss.
RowView<Count> CountRow::sum_of_lists(const RowView<Count>& left, const RowView<Count>& right) {
  const std::size_t most = left.columns.size() + right.columns.size();
  if (columns_.size() < most) columns_.resize(most);
  if (counts_.size() < most) counts_.resize(most);
  std::size_t size = 0;
  std::size_t i = 0;
  std::size_t j = 0;
  for (; i < left.columns.size() && j < right.columns.size(); ++size) {
    const Count in_left = left.columns[i] <= right.columns[j];
    const Count in_right = right.columns[j] <= left.columns[i];
    columns_[size] = std::min(left.columns[i], right.columns[j]);
    counts_[size] = in_left * left.weights[i] + in_right * right.weights[j];
    i += in_left;
    j += in_right;
  }
  const RowView<Count>& longer = i < left.columns.size() ? left : right;
  for (std::size_t k = i < left.columns.size() ? i : j; k < longer.columns.size(); ++k, ++size) {
    columns_[size] = longer.columns[k];
    counts_[size] = longer.weights[k];
  }
  return {{}, {columns_.data(), size}, {counts_.data(), size}};
}

RowView<Count> CountRow::sum(const RowView<Count>& left, const RowView<Count>& right) {
  if (left.narrow.empty() && right.narrow.empty()) return sum_of_lists(left, right);
  clear();
  if (!left.narrow.empty() && !right.narrow.empty()) {
    narrow_.resize(column_count_);
    add_narrow(left.narrow, right.narrow, narrow_.data(), carries_);
  } else {
    const NarrowSpan only = left.narrow.empty() ? right.narrow : left.narrow;
    narrow_.assign(only.begin(), only.end());
  }
  const auto column_at = [](std::span<const ClusterId> columns, std::size_t place) {
    return place < columns.size() ? columns[place] : no_cluster;
  };
  for (std::size_t i = 0, j = 0, k = 0;;) {
    const ClusterId in_left = column_at(left.columns, i);
    const ClusterId in_right = column_at(right.columns, j);
    const ClusterId in_carries = column_at(carries_, k);
    const ClusterId column = std::min({in_left, in_right, in_carries});
    if (column == no_cluster) return view();
    Count count = narrow_[column];
    if (in_left == column) count += left.weights[i++];
    if (in_right == column) count += right.weights[j++];
    if (in_carries == column) {
      count += max_narrow + 1;
      ++k;
    }
    list(column, count);
  }
}

RowView<Count> CountRow::moved(const RowView<Count>& row, const ColumnMove& move) {
  clear();
  if (row.narrow.empty()) {
    for (const ClusterId column : row.columns) columns_.push_back(move[column]);
    return {{}, columns_, row.weights};
  }
  if (!narrow_is_smaller(row.narrow.size(), column_count_)) {
    row.for_each([&](ClusterId column, Count count) { list(move[column], count); });
    return view();
  }
  narrow_.resize(column_count_);
  move.copy(row.narrow, narrow_.data());
  for (std::size_t i = 0; i < row.columns.size(); ++i) list(move[row.columns[i]], row.weights[i]);
  return view();
}

}  // namespace clustcmp

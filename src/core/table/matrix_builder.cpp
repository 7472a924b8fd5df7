#include "clustcmp/core/table/matrix_builder.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "clustcmp/core/base/radix_sort.hpp"

namespace clustcmp {
namespace {

/// Appends by memcpy, which vector::insert does not use with an allocator of our own.
template <class T>
void extend(Buffer<T>& buffer, std::span<const T> values) {
  if (values.empty()) return;
  buffer.resize(buffer.size() + values.size());
  std::memcpy(buffer.data() + buffer.size() - values.size(), values.data(), values.size_bytes());
}

bool changes_nothing(const ClusterMap& map) {
  ClusterId expected = 0;
  return map.size == map.places.size() &&
         std::ranges::all_of(map.places, [&](ClusterId place) { return place == expected++; });
}

/// Sums cells, given in any order, into one row.
class RowGatherer {
 public:
  explicit RowGatherer(ClusterId column_count) : sums_(column_count, 0) {}

  [[nodiscard]] const Count* sum(ClusterId column) const { return &sums_[column]; }

  void add(ClusterId column, Count count) {
    if (sums_[column] == 0) columns_.push_back(column);
    sums_[column] += count;
  }

  void append_to(MatrixBuilder& builder) {
    if (columns_.size() * 16 < sums_.size()) {
      std::ranges::sort(columns_);
    } else {
      columns_.clear();
      for (ClusterId column = 0; column < sums_.size(); ++column) {
        if (sums_[column] != 0) columns_.push_back(column);
      }
    }
    for (const ClusterId column : columns_) counts_.push_back(std::exchange(sums_[column], 0));
    builder.append({{}, columns_, counts_});
    columns_.clear(), counts_.clear();
  }

 private:
  Buffer<Count> sums_;
  std::vector<ClusterId> columns_;
  std::vector<Count> counts_;
};

struct RowMove {
  ClusterId from;
  ClusterId to;
};

/// A short row is a chain of four cache misses, so each link is fetched for a row further ahead.
[[gnu::always_inline]] inline void prefetch_rows(const Matrix<Count>& counts, std::span<const RowMove> moves,
                                                 const ClusterMap& columns, const RowGatherer& gatherer) {
  constexpr std::size_t step = 8;
  if (moves.size() <= 4 * step) return;
  const auto first_cells = [&](std::size_t ahead) {
    const auto cells = counts.row(moves[ahead].from).columns;
    return cells.first(std::min(cells.size(), step));
  };
  __builtin_prefetch(&counts.arrays().starts[moves[4 * step].from]);
  const RowView<Count> row = counts.row(moves[3 * step].from);
  __builtin_prefetch(row.columns.data());
  __builtin_prefetch(row.weights.data());
  for (const ClusterId column : first_cells(2 * step)) __builtin_prefetch(&columns.places[column]);
  for (const ClusterId column : first_cells(step)) {
    if (columns.places[column] != no_cluster) __builtin_prefetch(gatherer.sum(columns.places[column]));
  }
}

}  // namespace

MatrixBuilder::MatrixBuilder(ClusterId column_count) : scratch_(column_count) {
  arrays_.column_count = column_count;
}

void MatrixBuilder::reserve(ClusterId rows, std::size_t narrow_rows, std::size_t listed_cells) {
  arrays_.starts.reserve(std::size_t{rows} + 1);
  arrays_.narrow.reserve(narrow_rows * arrays_.column_count);
  arrays_.columns.reserve(listed_cells);
  arrays_.weights.reserve(listed_cells);
}

void MatrixBuilder::append(const RowView<Count>& row) {
  const RowView<Count> stored = scratch_.smallest_form(row);
  if (!stored.narrow.empty()) {
    arrays_.narrow_slots.resize(arrays_.starts.size() - 1, no_cluster);
    arrays_.narrow_slots.push_back(static_cast<ClusterId>(arrays_.narrow.size() / arrays_.column_count));
    extend(arrays_.narrow, stored.narrow);
  }
  extend(arrays_.columns, stored.columns);
  extend(arrays_.weights, stored.weights);
  arrays_.starts.push_back(arrays_.columns.size());
}

Matrix<Count> MatrixBuilder::finish() && {
  if (!arrays_.narrow_slots.empty()) arrays_.narrow_slots.resize(arrays_.starts.size() - 1, no_cluster);
  return Matrix<Count>(std::move(arrays_));
}

Matrix<Count> regroup(Matrix<Count> counts, const ClusterMap& rows, const ClusterMap& columns,
                      const Execution& execution) {
  if (changes_nothing(rows) && changes_nothing(columns)) return counts;
  Buffer<RowMove> moves(counts.rows());
  for (ClusterId row = 0; row < counts.rows(); ++row) moves[row] = {row, rows.places[row]};
  radix_sort(
      moves, [](RowMove move) { return move.to; }, execution);

  MatrixBuilder builder(columns.size);
  builder.reserve(rows.size, counts.arrays().narrow.size() / std::max(1U, counts.columns()),
                  counts.arrays().columns.size());
  RowGatherer gatherer(columns.size);
  std::span<const RowMove> left = moves;
  for (ClusterId row = 0; row < rows.size; ++row) {
    for (; !left.empty() && left.front().to == row; left = left.subspan(1)) {
      prefetch_rows(counts, left, columns, gatherer);
      counts.row(left.front().from).for_each([&](ClusterId column, Count count) {
        if (columns.places[column] != no_cluster) gatherer.add(columns.places[column], count);
      });
    }
    gatherer.append_to(builder);
  }
  return std::move(builder).finish();
}

}  // namespace clustcmp

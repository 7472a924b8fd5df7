#include "clustcmp/core/table/matrix_builder.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "clustcmp/core/base/radix_sort.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace {

/// Appends by memcpy, which vector::insert does not use with an allocator of our own.
template <class T>
void extend(Buffer<T>& buffer, std::span<const T> values) {
  if (values.empty()) return;
  buffer.resize(buffer.size() + values.size());
  std::memcpy(buffer.data() + buffer.size() - values.size(), values.data(), values.size_bytes());
}

/// Less work than this does not pay for starting a thread.
constexpr std::size_t cells_per_thread = 1 << 17;

bool changes_nothing(const ClusterMap& map) {
  ClusterId expected = 0;
  return map.size == map.places.size() &&
         std::ranges::all_of(map.places, [&](ClusterId place) { return place == expected++; });
}

/// Sums cells, given in any order, into one row.
class RowGatherer {
 public:
  explicit RowGatherer(ClusterId column_count) : column_count_(column_count) {}

  void add(ClusterId column, Count count) {
    if (is_spread_) return void(sums_[column] += count);
    cells_.emplace_back(column, count);
    if (cells_.size() * columns_per_sorted_cell < column_count_) return;
    is_spread_ = true;
    sums_.resize(column_count_, 0);
    for (const auto& [place, weight] : cells_) sums_[place] += weight;
    cells_.clear();
  }

  void append_to(MatrixBuilder& builder) {
    if (cells_.size() > 1) std::ranges::sort(cells_, {}, &std::pair<ClusterId, Count>::first);
    for (const auto& [column, count] : cells_) list(column, count);
    for (ClusterId column = 0; is_spread_ && column < column_count_; ++column) {
      if (sums_[column] != 0) list(column, std::exchange(sums_[column], 0));
    }
    builder.append({{}, columns_, counts_});
    is_spread_ = false;
    cells_.clear();
    columns_.clear();
    counts_.clear();
  }

 private:
  /// A fuller row is summed in an array of all columns.
  static constexpr std::size_t columns_per_sorted_cell = 32;

  void list(ClusterId column, Count count) {
    if (!columns_.empty() && columns_.back() == column) return void(counts_.back() += count);
    columns_.push_back(column);
    counts_.push_back(count);
  }

  ClusterId column_count_;
  bool is_spread_ = false;
  Buffer<Count> sums_;
  std::vector<std::pair<ClusterId, Count>> cells_;
  std::vector<ClusterId> columns_;
  std::vector<Count> counts_;
};

struct RowMove {
  ClusterId from;
  ClusterId to;
};

/// A short row is a chain of three cache misses, so each link is fetched for a row further ahead.
[[gnu::always_inline]] inline void prefetch_rows(const Matrix<Count>& counts, std::span<const RowMove> moves,
                                                 const ClusterMap& columns) {
  constexpr std::size_t step = 8;
  if (moves.size() <= 3 * step) return;
  const auto row_ahead = counts.row(moves[step].from).columns;
  __builtin_prefetch(&counts.arrays().starts[moves[3 * step].from]);
  const RowView<Count> row = counts.row(moves[2 * step].from);
  __builtin_prefetch(row.columns.data());
  __builtin_prefetch(row.weights.data());
  for (const ClusterId column : row_ahead.first(std::min(row_ahead.size(), step)))
    __builtin_prefetch(&columns.places[column]);
}

}  // namespace

MatrixBuilder::MatrixBuilder(ClusterId column_count) : scratch_(column_count) {
  arrays_.column_count = column_count;
}

MatrixBuilder::MatrixBuilder(Matrix<Count> first_rows)
    : arrays_(std::move(first_rows).arrays()), scratch_(arrays_.column_count) {}

void MatrixBuilder::reserve(ClusterId rows, std::size_t narrow_rows, std::size_t listed_cells) {
  arrays_.starts.reserve(std::size_t{rows} + 1);
  arrays_.narrow.reserve(narrow_rows * arrays_.column_count);
  arrays_.columns.reserve(listed_cells);
  arrays_.weights.reserve(listed_cells);
}

void MatrixBuilder::append(const RowView<Count>& row) {
  const RowView<Count> stored = scratch_.smallest_form(row);
  if (stored.narrow.empty() && stored.columns.size() == 1) {  // as most are, in a table of millions
    arrays_.columns.push_back(stored.columns[0]);
    arrays_.weights.push_back(stored.weights[0]);
    return arrays_.starts.push_back(arrays_.columns.size());
  }
  if (!stored.narrow.empty()) {
    arrays_.narrow_slots.resize(arrays_.starts.size() - 1, no_cluster);
    arrays_.narrow_slots.push_back(static_cast<ClusterId>(arrays_.narrow.size() / arrays_.column_count));
    extend(arrays_.narrow, stored.narrow);
  }
  extend(arrays_.columns, stored.columns);
  extend(arrays_.weights, stored.weights);
  arrays_.starts.push_back(arrays_.columns.size());
}

void MatrixBuilder::append(const Matrix<Count>& rows) {
  const MatrixArrays<Count>& more = rows.arrays();
  if (!more.narrow_slots.empty()) {
    const auto before = static_cast<ClusterId>(arrays_.narrow.size() / arrays_.column_count);
    arrays_.narrow_slots.resize(arrays_.starts.size() - 1, no_cluster);
    for (const ClusterId slot : more.narrow_slots)
      arrays_.narrow_slots.push_back(slot == no_cluster ? slot : before + slot);
  }
  for (const std::uint64_t end : std::span(more.starts).subspan(1))
    arrays_.starts.push_back(arrays_.columns.size() + end);
  extend(arrays_.narrow, std::span(more.narrow));
  extend(arrays_.columns, std::span(more.columns));
  extend(arrays_.weights, std::span(more.weights));
}

Matrix<Count> MatrixBuilder::finish() && {
  if (!arrays_.narrow_slots.empty()) arrays_.narrow_slots.resize(arrays_.starts.size() - 1, no_cluster);
  return Matrix<Count>(std::move(arrays_));
}

ClusterMap ClusterMap::keeping(ClusterId clusters) {
  ClusterMap map{Buffer<ClusterId>(clusters), clusters};
  std::iota(map.places.begin(), map.places.end(), 0);
  return map;
}

Matrix<Count> regroup(Matrix<Count> counts, const ClusterMap& rows, const ClusterMap& columns,
                      const Execution& execution) {
  if (changes_nothing(rows) && changes_nothing(columns)) return counts;
  Buffer<RowMove> moves(counts.rows());
  for (ClusterId row = 0; row < counts.rows(); ++row) moves[row] = {row, rows.places[row]};
  radix_sort(
      moves, [](RowMove move) { return move.to; }, execution);

  const MatrixArrays<Count>& arrays = counts.arrays();
  const std::size_t work = arrays.columns.size() + arrays.narrow.size() + counts.rows();
  std::vector<Matrix<Count>> parts(std::min<std::size_t>(execution.threads(), work / cells_per_thread + 1));
  execution.for_each(parts.size(), [&](std::size_t part, unsigned /*worker*/) {
    const Range own = even_part(rows.size, part, parts.size());
    // The first part has room for all, so that the others can be appended. Room that stays unused costs
    // nothing.
    const std::size_t share = part == 0 ? 1 : parts.size();
    MatrixBuilder builder(columns.size);
    builder.reserve(rows.size / share, arrays.narrow.size() / std::max(1U, counts.columns()) / share,
                    arrays.columns.size() / std::max<std::size_t>(share / 2, 1));
    RowGatherer gatherer(columns.size);
    std::span<const RowMove> left(std::ranges::lower_bound(moves, own.begin, {}, &RowMove::to), moves.end());
    for (ClusterId row = own.begin; row < own.end; ++row) {
      for (; !left.empty() && left.front().to == row; left = left.subspan(1)) {
        prefetch_rows(counts, left, columns);
        counts.row(left.front().from).for_each([&](ClusterId column, Count count) {
          if (columns.places[column] != no_cluster) gatherer.add(columns.places[column], count);
        });
      }
      gatherer.append_to(builder);
    }
    parts[part] = std::move(builder).finish();
  });
  counts = {};
  MatrixBuilder whole(std::move(parts.front()));
  for (Matrix<Count>& part : std::span(parts).subspan(1)) whole.append(std::exchange(part, {}));
  return std::move(whole).finish();
}

}  // namespace clustcmp

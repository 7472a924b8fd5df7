#include "core/count/freeze.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/radix_sort.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t task_cells = 1 << 17;

/// The runs of cells that share a key on one side.
struct Groups {
  Buffer<Key> keys;
  Buffer<std::uint64_t> starts;  // of each group, and then the end of the last
};

template <Key KeyedCell::*side>
Groups sort_into_groups(std::span<KeyedCell> cells, std::span<KeyedCell> spare, const Execution& execution) {
  radix_sort(
      cells, spare, [](const KeyedCell& cell) { return ascending_order(cell.*side); }, execution);
  const auto starts_group = [&](std::size_t i) { return i == 0 || cells[i].*side != cells[i - 1].*side; };
  std::vector<std::size_t> firsts(cells.size() / task_cells + 2);
  execution.for_ranges(cells.size(), task_cells, [&](std::size_t begin, std::size_t end) {
    std::size_t groups = 0;
    for (std::size_t i = begin; i < end; ++i) groups += starts_group(i);
    firsts[begin / task_cells + 1] = groups;
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  Groups groups{Buffer<Key>(checked_clusters(firsts.back())), Buffer<std::uint64_t>(firsts.back() + 1)};
  groups.starts.back() = cells.size();
  execution.for_ranges(cells.size(), task_cells, [&](std::size_t begin, std::size_t /*end*/) {
    // Every cell is written and only a group's first kept, as a branch would be mispredicted.
    const std::size_t last = firsts[begin / task_cells + 1];
    for (std::size_t i = begin, group = firsts[begin / task_cells]; group < last;
         group += starts_group(i++)) {
      groups.keys[group] = cells[i].*side;
      groups.starts[group] = i;
    }
  });
  return groups;
}

/// Replaces each cell's candidate key by its column, and returns the keys.
Buffer<Key> number_columns(std::span<KeyedCell> cells, std::span<KeyedCell> spare,
                           const Execution& execution) {
  Groups groups = sort_into_groups<&KeyedCell::candidate>(cells, spare, execution);
  execution.for_ranges(cells.size(), task_cells, [&](std::size_t begin, std::size_t end) {
    Key column = std::ranges::upper_bound(groups.starts, begin) - groups.starts.begin() - 1;
    for (std::size_t i = begin; i < end; ++i) cells[i].candidate = column += groups.starts[column + 1] == i;
  });
  return std::move(groups.keys);
}

Buffer<Key> united(const Buffer<Key>& left, const Buffer<Key>& right) {
  Buffer<Key> keys(left.size() + right.size());
  keys.resize(checked_clusters(std::ranges::set_union(left, right, keys.begin()).out - keys.begin()));
  return keys;
}

/// Where each of `count` ascending keys lies in `all`, or no_cluster.
template <class KeyAt>
Buffer<ClusterId> places_in(const Buffer<Key>& all, ClusterId count, KeyAt key_at) {
  Buffer<ClusterId> places(count);
  for (ClusterId i = 0, place = 0; i < count; ++i) {
    while (place < all.size() && all[place] < key_at(i)) ++place;
    places[i] = place < all.size() && all[place] == key_at(i) ? place : no_cluster;
  }
  return places;
}

Matrix<Count> in_smallest_forms(Matrix<Count> listed) {
  bool has_full_row = false;
  for (ClusterId row = 0; row < listed.rows(); ++row) {
    has_full_row |= narrow_is_smaller(listed.row(row).columns.size(), listed.columns());
  }
  if (!has_full_row) return listed;
  MatrixBuilder builder(listed.columns());
  builder.reserve(listed.rows(), 0, listed.arrays().columns.size());
  for (ClusterId row = 0; row < listed.rows(); ++row) builder.append(listed.row(row));
  return std::move(builder).finish();
}

}  // namespace

KeyedCounts sort_into_rows(Buffer<KeyedCell> cells, const Execution& execution) {
  Buffer<KeyedCell> spare(cells.size());
  execution.report({"sorting cells", 0, 2});
  Buffer<Key> candidate = number_columns(cells, spare, execution);
  execution.report({"sorting cells", 1, 2});
  // The sort is stable, so each row's cells stay in column order.
  Groups rows = sort_into_groups<&KeyedCell::reference>(cells, spare, execution);
  release(spare);

  MatrixArrays<Count> arrays{static_cast<ClusterId>(candidate.size()), std::move(rows.starts),
                             Buffer<ClusterId>(cells.size()), Buffer<Count>(cells.size())};
  execution.for_ranges(cells.size(), task_cells, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      arrays.columns[i] = static_cast<ClusterId>(cells[i].candidate);
      arrays.weights[i] = cells[i].count;
    }
  });
  return {std::move(rows.keys), std::move(candidate), Matrix<Count>(std::move(arrays))};
}

KeyedCounts combine(KeyedCounts listed, const Grid* grid) {
  if (grid == nullptr) {
    listed.counts = in_smallest_forms(std::move(listed.counts));
    return listed;
  }
  const GridUse use = grid->use();
  KeyedCounts all{united(listed.reference, use.rows), united(listed.candidate, use.columns), {}};
  const auto width = static_cast<ClusterId>(all.candidate.size());
  const ColumnMove grid_move(
      places_in(all.candidate, grid->columns().size(), [&](ClusterId i) { return grid->columns().key(i); }));
  const ColumnMove listed_move(
      places_in(all.candidate, listed.counts.columns(), [&](ClusterId i) { return listed.candidate[i]; }));
  Buffer<ClusterId> grid_rows(all.reference.size());
  grid->rows().locate(all.reference, grid_rows.data());

  MatrixBuilder builder(width);
  builder.reserve(all.reference.size(),
                  std::min(use.rows.size(), use.cells * listed_cell_bytes / std::max(1U, width)),
                  listed.counts.arrays().columns.size());
  CountRow from_grid(width);
  CountRow from_list(width);
  CountRow both(width);
  for (ClusterId row = 0, next_listed = 0; row < all.reference.size(); ++row) {
    const bool in_list =
        next_listed < listed.reference.size() && listed.reference[next_listed] == all.reference[row];
    const auto list =
        in_list ? from_list.moved(listed.counts.row(next_listed++), listed_move) : RowView<Count>();
    const auto bytes = grid_rows[row] != no_cluster ? from_grid.moved(grid->row(grid_rows[row]), grid_move)
                                                    : RowView<Count>();
    builder.append(in_list ? both.sum(bytes, list) : bytes);
  }
  all.counts = std::move(builder).finish();
  return all;
}

}  // namespace clustcmp

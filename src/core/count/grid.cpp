#include "core/count/grid.hpp"

#include <algorithm>
#include <cstring>

#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/table/count_row.hpp"
#include "core/table/narrow_kernels.hpp"

namespace clustcmp {

Grid::Grid(Axis rows, Axis columns, const Execution& execution)
    : rows_(std::move(rows)),
      columns_(std::move(columns)),
      bytes_(std::size_t{rows_.size()} * columns_.size()),
      stripe_mutexes_(divide_up(bytes_.size(), stripe_bytes)) {
  constexpr std::size_t task_bytes = std::size_t{8} << 20;
  execution.for_ranges(bytes_.size(), task_bytes, [&](std::size_t begin, std::size_t end) {
    std::memset(&bytes_[begin], 0, end - begin);
  });
}

GridUse Grid::use() const {
  GridUse use;
  Buffer<std::uint8_t> column_bits(columns_.size(), 0);
  for (ClusterId place = 0; place < rows_.size(); ++place) {
    const std::size_t cells = count_nonzero(row(place).narrow);
    if (cells == 0) continue;
    use.cells += cells;
    use.rows.push_back(rows_.key(place));
    mark_columns(row(place).narrow, column_bits.data());
  }
  for (ClusterId place = 0; place < columns_.size(); ++place) {
    if (column_bits[place] != 0) use.columns.push_back(columns_.key(place));
  }
  return use;
}

void Grid::copy_from(const Grid& other) {
  const Buffer<ClusterId> rows = places_on(rows_, other.rows_);
  const ColumnMove move(places_on(columns_, other.columns_));
  for (ClusterId place = 0; place < rows.size(); ++place) {
    if (rows[place] == no_cluster) continue;
    move.copy(other.row(place).narrow, &bytes_[std::size_t{rows[place]} * columns_.size()]);
  }
}

Buffer<ClusterId> places_on(const Axis& to, const Axis& from) {
  Buffer<Key> keys(from.size());
  for (ClusterId place = 0; place < keys.size(); ++place) keys[place] = from.key(place);
  Buffer<ClusterId> places(keys.size());
  to.locate(keys, places.data());
  return places;
}

}  // namespace clustcmp

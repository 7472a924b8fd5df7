#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "clustcmp/core/table/row_view.hpp"
#include "core/count/axis.hpp"
#include "core/count/cell_store.hpp"

namespace clustcmp {

/// A cell's place in a grid, row by row.
using GridCell = std::uint32_t;

/// The keys of a grid that have counts, and the number of its non-empty cells.
struct GridUse {
  Buffer<Key> rows;
  Buffer<Key> columns;
  std::uint64_t cells = 0;
};

/// The dense counter: a byte for each pair of keys on two axes, which holds its count modulo 256. The
/// rest of a count goes to the CellStore, like the cells that lie off the axes.
class Grid {
 public:
  static constexpr std::uint64_t max_bytes = UINT32_MAX;
  /// Threads lock a stripe of this many bytes at a time, which fits a core's own cache.
  static constexpr std::size_t stripe_bytes = std::size_t{1} << 16;

  Grid(Axis rows, Axis columns, const Execution& execution);

  [[nodiscard]] const Axis& rows() const { return rows_; }
  [[nodiscard]] const Axis& columns() const { return columns_; }
  [[nodiscard]] std::span<std::uint8_t> bytes() { return bytes_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::size_t stripes() const { return stripe_mutexes_.size(); }
  [[nodiscard]] std::span<std::uint8_t> stripe(std::size_t stripe) {
    return bytes().subspan(stripe * stripe_bytes, std::min(stripe_bytes, size() - stripe * stripe_bytes));
  }
  [[nodiscard]] std::mutex& stripe_mutex(std::size_t stripe) { return stripe_mutexes_[stripe]; }

  [[nodiscard]] RowView<Count> row(ClusterId place) const {
    return {std::span(bytes_).subspan(std::size_t{place} * columns_.size(), columns_.size())};
  }
  [[nodiscard]] KeyedCell keyed(GridCell cell, Count count) const {
    return {rows_.key(cell / columns_.size()), columns_.key(cell % columns_.size()), count};
  }

  [[nodiscard]] GridUse use() const;
  /// Takes over the counts of another grid. This one is empty and has places for all of them.
  void copy_from(const Grid& other);

 private:
  Axis rows_;
  Axis columns_;
  Buffer<std::uint8_t> bytes_;
  std::vector<std::mutex> stripe_mutexes_;
};

/// Where each of `from`'s keys lies on `to`, or no_cluster.
[[nodiscard]] Buffer<ClusterId> places_on(const Axis& to, const Axis& from);

}  // namespace clustcmp

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

struct KeyedCell {
  Key reference;
  Key candidate;
  Count count;
};

/// Calls `work` on each stretch of `length` cells.
template <class Work>
void in_batches(std::span<const KeyedCell> cells, std::size_t length, Work work) {
  for (std::size_t first = 0; first < cells.size(); first += length) {
    work(cells.subspan(first, std::min(length, cells.size() - first)));
  }
}

/// Sums the cells that have the same keys, by a hash index. It is quick while it fits the cache.
class CellSums {
 public:
  [[nodiscard]] std::span<const KeyedCell> cells() const { return std::span(cells_).subspan(1, size_); }

  void add(std::span<const KeyedCell> cells);
  /// Adds cells that differ from each other and from all that are here.
  void add_distinct(std::span<const KeyedCell> cells);
  /// Forgets all cells, and makes room for about so many.
  void reset(std::size_t expected_cells);

 private:
  void make_room(std::size_t more_cells);
  void index_from(std::size_t first);

  Buffer<KeyedCell> cells_{KeyedCell{}};  // from place 1 on
  std::size_t size_ = 0;
  Buffer<std::uint32_t> index_;  // open-addressed: a cell's place, or 0
  int shift_ = 0;
};

}  // namespace clustcmp

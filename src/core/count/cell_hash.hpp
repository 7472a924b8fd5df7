#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "clustcmp/core/buffer.hpp"
#include "clustcmp/core/types.hpp"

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

/// An open-addressed hash table of cells, which takes them in batches so that it can prefetch.
class CellHash {
 public:
  static constexpr std::size_t batch_cells = 512;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// A count of 0 marks a free slot.
  [[nodiscard]] std::span<const KeyedCell> slots() const { return slots_; }

  /// Counts must be positive.
  void add(std::span<const KeyedCell> cells);
  /// Writes the size() cells to `out`, and leaves the table empty.
  void move_to(KeyedCell* out);

 private:
  void add_batch(std::span<const KeyedCell> cells);
  void grow(std::size_t slot_count);

  Buffer<KeyedCell> slots_;
  std::size_t size_ = 0;
  std::uint64_t seed_ = 0;
};

/// Writes 16 well-mixed bits for each cell, which are independent of its slot in a CellHash.
void spread_cells(std::span<const KeyedCell> cells, std::uint16_t* marks);

}  // namespace clustcmp

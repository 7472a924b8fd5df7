#pragma once

#include <cstddef>
#include <cstdint>

#include "clustcmp/core/count/block_source.hpp"

// Vector loops over the keys of a block.
namespace clustcmp {

struct KeyRange {
  Key low = 0;
  Key high = 0;

  [[nodiscard]] WholeNumber size() const { return WholeNumber{high} - low + 1; }
};

/// `keys` must not be empty.
[[nodiscard]] KeyRange range_of(const Keys& keys);

/// Writes each key's distance from the range's start, or no_cluster if it lies outside. Returns true
/// if none does. The range holds at most max_clusters keys.
bool locate_in_range(const Keys& keys, KeyRange range, ClusterId* places);

/// Writes the keys and length of each run of equal items, and returns their number. The block is not empty.
std::size_t find_runs(const Block& block, Key* references, Key* candidates, Count* lengths);

/// Sets cells[i] to rows[i] * width + columns[i].
void number_cells(const ClusterId* rows, const ClusterId* columns, std::size_t count, ClusterId width,
                  std::uint32_t* cells);

}  // namespace clustcmp

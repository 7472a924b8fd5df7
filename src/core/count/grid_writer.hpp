#pragma once

#include <optional>
#include <span>

#include "core/count/stripe_batches.hpp"

namespace clustcmp {

/// One thread's way into a Grid. A small grid it counts in a copy of its own. A large one is shared:
/// the writer gathers items by stripe, and counts a stripe's batch while that stripe is in its cache.
/// Either way all threads' writers together stay within one memory budget.
class GridWriter {
 public:
  GridWriter(Grid& grid, CellWriter& hashed, unsigned threads);

  /// Counts one item in each cell.
  void add(std::span<const GridCell> cells);
  void add(std::span<const GridCell> cells, std::span<const Count> counts);
  /// Moves all that it holds to the grid. Nothing may be added after it.
  void finish();

 private:
  void add_to_copy(std::span<const GridCell> cells);
  void count_batch(std::size_t stripe, std::span<const StripeBatches::Place> batch);
  void add_count(std::uint8_t& byte, GridCell cell, Count count);
  [[gnu::noinline]] void carry(GridCell cell, Count count = max_narrow + 1);
  void send_carries();

  Grid& grid_;
  CellWriter& hashed_;
  std::vector<KeyedCell> carries_;

  Buffer<std::uint8_t> copy_;
  std::size_t lane_stride_ = 0;  // a tiny grid is copied several times; 0 if once

  std::optional<StripeBatches> batches_;  // for a shared grid
};

}  // namespace clustcmp

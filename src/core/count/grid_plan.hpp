#pragma once

#include <memory>

#include "core/count/grid.hpp"

// Chooses when a dense grid pays, and which keys it covers. The counts are right under any choice.
namespace clustcmp {

/// How much there is to count.
struct Workload {
  std::uint64_t announced = 0;  // entries of all the sources that knew their length
  std::uint64_t seen = 0;       // entries so far
  std::uint64_t repeats = 0;    // those that only lengthened a run, which costs next to nothing
  std::uint64_t missed = 0;     // those that went to the store
  unsigned widenings = 0;       // of the grid so far
};

/// An empty grid over the ranges of a stream's first block, or null if they are too wide.
[[nodiscard]] std::unique_ptr<Grid> first_grid(const Block& block, Workload workload,
                                               const Execution& execution);

struct Widening {
  std::unique_ptr<Grid> grid;       // empty, or null if none pays
  std::uint64_t cells_lacking = 0;  // about how many more the table needs before one does
};

/// Looks for a grid with places for all that `store` and `current` (which may be null) hold.
[[nodiscard]] Widening wider_grid(const CellStore& store, const Grid* current, Workload workload,
                                  const Execution& execution);

}  // namespace clustcmp

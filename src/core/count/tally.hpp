#pragma once

#include <array>
#include <optional>

#include "clustcmp/core/count/block_source.hpp"
#include "core/count/grid_writer.hpp"

namespace clustcmp {

/// True if, by a sample, nearly all items repeat the one before, as in images and sorted files.
[[nodiscard]] bool has_long_runs(const Block& block);

/// One thread's counting. It sends each item to the grid if it has a place there, else to the store.
class Tally {
 public:
  Tally(CellStore& store, unsigned threads) : hashed_(store, threads), threads_(threads) {}

  /// What became of a block's entries; see Workload.
  struct Outcome {
    std::size_t repeats = 0;
    std::size_t missed = 0;
  };

  /// `grid` may be null, and may differ from the last call's only after a flush.
  Outcome add(const Block& block, Grid* grid);
  /// Counts cells that all have a place in the grid.
  void add(std::span<const KeyedCell> cells, Grid& grid);
  /// Moves all that it holds to the grid and the store.
  void flush();

 private:
  static constexpr std::size_t step = 512;  // the scratch arrays stay in the first-level cache

  [[nodiscard]] Block join_runs(const Block& block);
  [[nodiscard]] Block runs(std::size_t count) const;
  std::size_t add_to_grid(const Block& block, const Grid& grid);
  std::size_t add_to_store(const Block& block);

  CellWriter hashed_;
  std::optional<GridWriter> dense_;
  unsigned threads_;

  std::array<ClusterId, step> rows_;
  std::array<ClusterId, step> columns_;
  std::array<GridCell, step> cells_;
  std::array<Count, step> counts_;
  std::array<KeyedCell, step> keyed_;
  std::array<Key, step> run_references_;
  std::array<Key, step> run_candidates_;
  std::array<Count, step> run_lengths_;
};

/// Up to `count` entries of a block, from `first` on.
[[nodiscard]] Block part_of(const Block& block, std::size_t first, std::size_t count);

}  // namespace clustcmp

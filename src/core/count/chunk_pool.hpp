#pragma once

#include <mutex>
#include <vector>

#include "core/count/cell_sums.hpp"

namespace clustcmp {

/// Room for a few cells, in a pool.
using Chunk = std::span<KeyedCell>;

/// Hands out chunks from large blocks, which lie on huge pages and are reused rather than freed.
class ChunkPool {
 public:
  static constexpr std::size_t chunk_cells = 168;  // an odd number of cache lines, to spread over the cache

  /// Any thread may call these two.
  [[nodiscard]] Chunk take() {
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      Buffer<KeyedCell>& block = blocks_.emplace_back(block_chunks * chunk_cells);
      for (std::size_t chunk = block_chunks; chunk-- > 0;) free_.push_back(&block[chunk * chunk_cells]);
    }
    KeyedCell* const cells = free_.back();
    free_.pop_back();
    return {cells, chunk_cells};
  }

  void give_back(std::span<const Chunk> chunks) {
    const std::scoped_lock lock(mutex_);
    for (const Chunk chunk : chunks) free_.push_back(chunk.data());
  }

 private:
  static constexpr std::size_t block_chunks = (std::size_t{4} << 20) / (chunk_cells * sizeof(KeyedCell));

  std::mutex mutex_;
  std::vector<Buffer<KeyedCell>> blocks_;
  std::vector<KeyedCell*> free_;
};

}  // namespace clustcmp

#pragma once

#include <functional>
#include <memory>
#include <memory_resource>

#include "columns/stored_array.hpp"

namespace clustcmp {

/// What one reader keeps of chunks that it will need again, at most.
inline constexpr std::uint64_t chunk_cache_bytes = std::uint64_t{512} << 20;

/// A decoded piece of an array.
struct Chunk {
  Buffer<std::byte> bytes;
  Shape strides;                              // in elements
  std::pmr::monotonic_buffer_resource texts;  // what elements of the kind text_pointer point to
};

/// Fills a chunk with the elements of `box`, which is a cell of the grid, cut short at the array's edge.
using ChunkLoader = std::function<void(const Box& box, Chunk& chunk)>;

/// Reads boxes out of chunks. A chunk is loaded once if its items are read in C order, or tile by tile.
[[nodiscard]] std::unique_ptr<ArrayReader> chunk_reader(const ArrayHeader& header, Shape chunk,
                                                        ChunkLoader load);

}  // namespace clustcmp

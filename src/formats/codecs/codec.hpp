#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"

namespace clustcmp {

/// The most bytes that a chunk of any format may unpack to.
inline constexpr std::size_t max_chunk_bytes = std::size_t{1} << 32;

/// One step from bytes to bytes that a writer applied to a chunk.
struct Codec {
  enum class Kind {
    zlib,
    gzip,
    zstd,
    blosc,
    lzf,
    lz4_sized,   // one block after its size, as numcodecs writes it
    lz4_blocks,  // sizes and blocks, as HDF5's filter writes them
    lz4_stream,  // lz4-java's block stream, or one bare block
    shuffle,
    crc32c,
  };

  Kind kind;
  std::size_t element_size = 1;  // for shuffle
};

/// What is known of a chunk's size before it is decoded.
struct DecodedSize {
  std::size_t likely;
  std::size_t most;

  /// A step in the middle of a chain, or the stored form, can be somewhat larger than the elements.
  [[nodiscard]] static DecodedSize around(std::size_t bytes) {
    constexpr std::size_t header_bytes = 1 << 12;
    return {bytes, 2 * bytes + header_bytes};
  }
};

/// What decoding throws. The caller knows which chunk it is, and makes an Error of it.
struct BadChunk {
  const char* problem;  // as in "the chunk ..."
};

/// Undoes `codecs`, which are in the writer's order, and spoils `stored`. Any thread may call this.
void decode(std::span<const Codec> codecs, DecodedSize size, Buffer<std::byte>& stored,
            Buffer<std::byte>& decoded);

}  // namespace clustcmp

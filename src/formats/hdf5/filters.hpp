#pragma once

#include <span>
#include <string>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"
#include "formats/hdf5/handle.hpp"

struct libdeflate_decompressor;

namespace clustcmp::hdf5 {

/// A dataset's filters, in the order in which its writer applied them. Throws Error if neither we nor HDF5
/// can undo one.
[[nodiscard]] std::vector<H5Z_filter_t> filters_of(hid_t creation, const std::string& description);

/// Undoes shuffle, gzip and LZF outside HDF5, so that threads can do so at the same time.
class ChunkDecoder {
 public:
  [[nodiscard]] static bool can_undo(std::span<const H5Z_filter_t> filters);

  ChunkDecoder(std::vector<H5Z_filter_t> filters, std::size_t element_size, std::size_t chunk_bytes);
  ChunkDecoder(const ChunkDecoder&) = delete;
  ChunkDecoder& operator=(const ChunkDecoder&) = delete;
  ~ChunkDecoder();

  /// Turns a chunk's stored bytes into its elements, and may spoil `stored`. `skipped` has a bit for
  /// each filter that was not applied. Returns false if the chunk is damaged.
  [[nodiscard]] bool decode(Buffer<std::byte>& stored, std::uint32_t skipped, Buffer<std::byte>& elements);

 private:
  [[nodiscard]] bool undo(H5Z_filter_t filter, std::span<const std::byte> from, std::span<std::byte> to);

  std::vector<H5Z_filter_t> filters_;
  std::size_t element_size_;
  std::size_t chunk_bytes_;
  libdeflate_decompressor* inflater_;
  Buffer<std::byte> shuffled_;
};

}  // namespace clustcmp::hdf5

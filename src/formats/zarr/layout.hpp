#pragma once

#include "columns/stored_array.hpp"
#include "formats/codecs/codec.hpp"
#include "formats/zarr/node.hpp"

namespace clustcmp::zarr {

/// How a file, or a part of one, is divided into inner chunks.
struct Sharding {
  static constexpr std::uint64_t slot_bytes = 2 * sizeof(std::uint64_t);  // an inner chunk's offset and size

  Shape outer;
  Shape inner;
  Shape slot_strides;  // of the inner chunks in the index
  std::vector<Codec> index_codecs;
  std::endian index_order = std::endian::little;
  bool index_is_first = false;
  std::uint64_t index_bytes = 0;  // as stored
};

/// Where an array's elements are, whichever dialect says so. Every shape has the array's axes, in C order.
struct Layout : ArrayHeader {
  Shape file_chunk;                 // what one file holds
  std::vector<Sharding> shardings;  // outermost first
  Shape chunk;                      // what is decoded at a time
  Shape strides;                    // of a decoded chunk
  std::vector<Codec> codecs;
  std::string fill;  // an element as it is stored, or the text itself if that varies in length

  /// A file's name is the prefix, and then its place in the grid with the separator in between.
  std::string key_prefix;
  char key_separator = '/';
  bool is_key_fixed = false;  // the prefix is all of it
  /// Keys have their axes in reverse, and each chunk starts with its own shape.
  bool is_n5 = false;
};

/// Throws Error if an array's metadata is damaged, past a limit, or asks for what we do not read.
[[nodiscard]] Layout layout_of(const Node& array, const std::string& description);

}  // namespace clustcmp::zarr

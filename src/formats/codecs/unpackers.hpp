#pragma once

#include <optional>

#include "formats/codecs/codec.hpp"

// Each of these unpacks `from` into the front of `to`, and returns the unpacked size. If `to` is too small,
// it returns the size that it needs, or nothing if it cannot tell. Damage throws BadChunk.

namespace clustcmp::codecs {

using Packed = std::span<const std::byte>;
using Room = std::span<std::byte>;
using Needed = std::optional<std::size_t>;

[[nodiscard]] Needed unpack_zlib(Packed from, Room to);
[[nodiscard]] Needed unpack_gzip(Packed from, Room to);
[[nodiscard]] Needed unpack_zstd(Packed from, Room to);
[[nodiscard]] Needed unpack_blosc(Packed from, Room to);
[[nodiscard]] Needed unpack_lzf(Packed from, Room to);
[[nodiscard]] Needed unpack_lz4_sized(Packed from, Room to);
[[nodiscard]] Needed unpack_lz4_blocks(Packed from, Room to);
[[nodiscard]] Needed unpack_lz4_stream(Packed from, Room to);

}  // namespace clustcmp::codecs

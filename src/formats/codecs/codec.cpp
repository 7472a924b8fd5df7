#include "formats/codecs/codec.hpp"

#include <algorithm>
#include <boost/crc.hpp>

#include "formats/codecs/byte_cursor.hpp"
#include "formats/codecs/unpackers.hpp"

namespace clustcmp {
namespace {

using codecs::Needed;
using codecs::Packed;
using codecs::Room;

/// Shuffled data holds the first bytes of all elements, then their second bytes, and so on.
void interleave(const std::byte* __restrict from, std::byte* __restrict to, std::size_t count, auto size) {
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t byte = 0; byte < size; ++byte) to[element * size + byte] = from[byte * count + element];
  }
}

Needed unshuffle(Packed from, Room to, std::size_t size) {
  if (from.size() > to.size()) return from.size();
  const std::size_t count = from.size() / size;
  const auto with = [&](auto known) { interleave(from.data(), to.data(), count, known); };
  // A size that the compiler knows lets it use vector instructions.
  switch (size) {
    case 2:
      with(std::integral_constant<std::size_t, 2>());
      break;
    case 4:
      with(std::integral_constant<std::size_t, 4>());
      break;
    case 8:
      with(std::integral_constant<std::size_t, 8>());
      break;
    default:
      with(size);
  }
  std::ranges::copy(from.subspan(count * size), to.subspan(count * size).begin());
  return from.size();
}

Needed check_crc32c(Packed from, Room to) {
  constexpr std::uint32_t castagnoli = 0x1edc6f41;
  ByteCursor cursor(from);
  const Packed data = cursor.take(from.size() - sizeof(std::uint32_t));
  if (data.size() > to.size()) return data.size();
  if (boost::crc<32, castagnoli, UINT32_MAX, UINT32_MAX, true, true>(data.data(), data.size()) !=
      cursor.number<std::uint32_t>(std::endian::little)) {
    throw BadChunk{"fails its CRC32C check"};
  }
  std::ranges::copy(data, to.begin());
  return data.size();
}

Needed undo(const Codec& codec, Packed from, Room to) {
  switch (codec.kind) {
    case Codec::Kind::zlib:
      return codecs::unpack_zlib(from, to);
    case Codec::Kind::gzip:
      return codecs::unpack_gzip(from, to);
    case Codec::Kind::zstd:
      return codecs::unpack_zstd(from, to);
    case Codec::Kind::blosc:
      return codecs::unpack_blosc(from, to);
    case Codec::Kind::lzf:
      return codecs::unpack_lzf(from, to);
    case Codec::Kind::lz4_sized:
      return codecs::unpack_lz4_sized(from, to);
    case Codec::Kind::lz4_blocks:
      return codecs::unpack_lz4_blocks(from, to);
    case Codec::Kind::lz4_stream:
      return codecs::unpack_lz4_stream(from, to);
    case Codec::Kind::shuffle:
      return unshuffle(from, to, codec.element_size);
    case Codec::Kind::crc32c:
      break;
  }
  return check_crc32c(from, to);
}

/// Tries again with more room for as long as the codec asks for it.
void undo_into(const Codec& codec, DecodedSize size, Packed from, Buffer<std::byte>& to) {
  for (std::size_t room = std::max<std::size_t>(size.likely, 1);;) {
    to.clear();
    to.resize(room);
    const Needed needed = undo(codec, from, to);
    if (needed && *needed <= room) return to.resize(*needed);
    if (needed.value_or(room + 1) > size.most) throw BadChunk{"unpacks to more bytes than it may hold"};
    room = needed.value_or(std::min(2 * room, size.most));
  }
}

}  // namespace

void decode(std::span<const Codec> codecs, DecodedSize size, Buffer<std::byte>& stored,
            Buffer<std::byte>& decoded) {
  if (codecs.empty()) return stored.swap(decoded);
  for (std::size_t place = codecs.size(); place-- > 0;) {
    undo_into(codecs[place], size, stored, decoded);
    if (place > 0) stored.swap(decoded);
  }
}

}  // namespace clustcmp

#include "formats/codecs/unpackers.hpp"

#include <blosc.h>
#include <libdeflate.h>
#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>
#include <string_view>
extern "C" {
#include <liblzf/lzf.h>
}

#include "formats/codecs/byte_cursor.hpp"

namespace clustcmp::codecs {
namespace {

/// This thread's own state for a library.
template <auto create, auto destroy>
auto* thread_state() {
  thread_local const std::unique_ptr<std::remove_pointer_t<decltype(create())>, decltype(destroy)> state(
      create(), destroy);
  if (!state) throw std::bad_alloc();
  return state.get();
}

/// A gzip file may have several members.
Needed inflate_all(decltype(libdeflate_gzip_decompress_ex) inflate, Packed from, Room to) {
  auto* state = thread_state<libdeflate_alloc_decompressor, libdeflate_free_decompressor>();
  std::size_t size = 0;
  do {
    std::size_t taken = 0;
    std::size_t given = 0;
    const libdeflate_result result =
        inflate(state, from.data(), from.size(), to.data() + size, to.size() - size, &taken, &given);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return std::nullopt;
    if (result != LIBDEFLATE_SUCCESS) throw BadChunk{"cannot be unpacked as gzip or zlib"};
    from = from.subspan(taken);
    size += given;
  } while (!from.empty() && from.front() != std::byte{0});
  return size;
}

constexpr BadChunk bad_lz4{"cannot be unpacked as LZ4"};

std::size_t unpack_lz4_block(Packed from, Room to) {
  if (from.size() > INT_MAX) throw bad_lz4;
  const int size = LZ4_decompress_safe(reinterpret_cast<const char*>(from.data()),
                                       reinterpret_cast<char*>(to.data()), static_cast<int>(from.size()),
                                       static_cast<int>(std::min<std::size_t>(to.size(), INT_MAX)));
  if (size < 0) throw bad_lz4;
  return size;
}

/// Fills all of `to`.
void fill_from_lz4(Packed from, Room to, bool is_packed) {
  if ((is_packed ? unpack_lz4_block(from, to) : from.size()) != to.size()) throw bad_lz4;
  if (!is_packed) std::ranges::copy(from, to.begin());
}

}  // namespace

Needed unpack_zlib(Packed from, Room to) { return inflate_all(libdeflate_zlib_decompress_ex, from, to); }
Needed unpack_gzip(Packed from, Room to) { return inflate_all(libdeflate_gzip_decompress_ex, from, to); }

Needed unpack_zstd(Packed from, Room to) {
  const std::size_t size = ZSTD_decompressDCtx(thread_state<ZSTD_createDCtx, ZSTD_freeDCtx>(), to.data(),
                                               to.size(), from.data(), from.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return std::nullopt;
  if (ZSTD_isError(size) != 0) throw BadChunk{"cannot be unpacked as Zstandard"};
  return size;
}

Needed unpack_blosc(Packed from, Room to) {
  constexpr BadChunk bad{"cannot be unpacked as Blosc"};
  constexpr int threads = 1;
  std::size_t size = 0;
  if (blosc_cbuffer_validate(from.data(), from.size(), &size) != 0) throw bad;
  if (size > to.size()) return size;
  if (blosc_decompress_ctx(from.data(), to.data(), size, threads) != static_cast<int>(size)) throw bad;
  return size;
}

Needed unpack_lzf(Packed from, Room to) {
  constexpr BadChunk bad{"cannot be unpacked as LZF"};
  if (from.empty() || from.size() > UINT_MAX) throw bad;
  const unsigned size =
      lzf_decompress(from.data(), from.size(), to.data(), std::min<std::size_t>(to.size(), UINT_MAX));
  if (size == 0 && errno != E2BIG) throw bad;
  return size == 0 ? Needed() : size;
}

Needed unpack_lz4_sized(Packed from, Room to) {
  ByteCursor cursor(from);
  const std::size_t size = cursor.number<std::uint32_t>(std::endian::little);
  if (size <= to.size()) fill_from_lz4(cursor.rest(), to.first(size), true);
  return size;
}

Needed unpack_lz4_blocks(Packed from, Room to) {
  ByteCursor cursor(from);
  const auto size = cursor.number<std::uint64_t>(std::endian::big);
  const std::size_t block_size = cursor.number<std::uint32_t>(std::endian::big);
  if (size > to.size()) return size;
  for (std::size_t done = 0; done < size; done += block_size) {
    const Room block = to.subspan(done, std::min<std::size_t>(block_size, size - done));
    const Packed packed = cursor.take(cursor.number<std::uint32_t>(std::endian::big));
    fill_from_lz4(packed, block, packed.size() != block.size());
  }
  return size;
}

Needed unpack_lz4_stream(Packed from, Room to) {
  constexpr std::string_view magic = "LZ4Block";
  constexpr std::uint8_t packed_flag = 0x20;
  if (!std::string_view(reinterpret_cast<const char*>(from.data()), from.size()).starts_with(magic))
    return unpack_lz4_block(from, to);
  std::size_t size = 0;
  for (ByteCursor cursor(from); !cursor.rest().empty();) {
    cursor.take(magic.size());
    const bool is_packed = (cursor.number<std::uint8_t>(std::endian::little) & packed_flag) != 0;
    const auto packed_size = cursor.number<std::uint32_t>(std::endian::little);
    const auto block_size = cursor.number<std::uint32_t>(std::endian::little);
    cursor.take(sizeof(std::uint32_t));  // a checksum
    if (block_size > to.size() - size) return std::nullopt;
    fill_from_lz4(cursor.take(packed_size), to.subspan(size, block_size), is_packed);
    size += block_size;
  }
  return size;
}

}  // namespace clustcmp::codecs

#include "formats/hdf5/filters.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <array>
#include <cerrno>
#include <cstdlib>
extern "C" {
#include <liblzf/lzf.h>
}

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {
namespace {

constexpr H5Z_filter_t lzf_filter = 32000;

/// Undoes h5py's LZF for the layouts that HDF5 reads itself. The third setting is a chunk's likely size.
std::size_t unpack_lzf(unsigned /*flags*/, std::size_t setting_count, const unsigned* settings,
                       std::size_t stored_size, std::size_t* capacity, void** buffer) {
  const std::size_t likely = std::max<std::size_t>(setting_count > 2 ? settings[2] : 0, stored_size);
  for (std::size_t size = likely + 1; size <= UINT32_MAX; size *= 2) {
    void* unpacked = std::malloc(size);
    if (unpacked == nullptr) break;
    const unsigned length = lzf_decompress(*buffer, stored_size, unpacked, size);
    const bool needs_room = errno == E2BIG;
    if (length > 0) {
      std::swap(*buffer, unpacked);
      *capacity = size;
    }
    std::free(unpacked);
    if (length > 0 || !needs_room) return length;
  }
  return 0;
}

void register_lzf(const std::string& failure) {
  static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, lzf_filter, 0, 1, "lzf", nullptr, nullptr, unpack_lzf};
  check(H5Zregister(&lzf), failure);
}

/// Shuffled data holds the first bytes of all elements, then their second bytes, and so on.
void unshuffle(const std::byte* __restrict from, std::byte* __restrict to, std::size_t bytes, auto size) {
  const std::size_t count = bytes / size;
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t byte = 0; byte < size; ++byte) to[element * size + byte] = from[byte * count + element];
  }
}

/// A size that the compiler knows lets it use vector instructions.
void unshuffle(std::span<const std::byte> from, std::byte* to, std::size_t size) {
  if (size == 2) return unshuffle(from.data(), to, from.size(), std::integral_constant<std::size_t, 2>());
  if (size == 4) return unshuffle(from.data(), to, from.size(), std::integral_constant<std::size_t, 4>());
  if (size == 8) return unshuffle(from.data(), to, from.size(), std::integral_constant<std::size_t, 8>());
  unshuffle(from.data(), to, from.size(), size);
}

}  // namespace

std::vector<H5Z_filter_t> filters_of(hid_t creation, const std::string& description) {
  const Lock lock;
  const std::string failure = "cannot read " + description;
  std::vector<H5Z_filter_t> filters(check(H5Pget_nfilters(creation), failure));
  for (unsigned place = 0; place < filters.size(); ++place) {
    std::array<char, 40> name{};
    const H5Z_filter_t filter = check(
        H5Pget_filter2(creation, place, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr),
        failure);
    if (filter == lzf_filter) register_lzf(failure);
    if (H5Zfilter_avail(filter) <= 0) {
      throw Error(fmt::format(
          "{} needs HDF5 filter {} ({}); set HDF5_PLUGIN_PATH to its plugin, or save it with gzip",
          description, filter, name[0] == '\0' ? "unnamed" : name.data()));
    }
    filters[place] = filter;
  }
  return filters;
}

bool ChunkDecoder::can_undo(std::span<const H5Z_filter_t> filters) {
  if (!filters.empty() && filters[0] == H5Z_FILTER_SHUFFLE) filters = filters.subspan(1);
  return filters.empty() ||
         (filters.size() == 1 && (filters[0] == H5Z_FILTER_DEFLATE || filters[0] == lzf_filter));
}

ChunkDecoder::ChunkDecoder(std::vector<H5Z_filter_t> filters, std::size_t element_size,
                           std::size_t chunk_bytes)
    : filters_(std::move(filters)),
      element_size_(element_size),
      chunk_bytes_(chunk_bytes),
      inflater_(libdeflate_alloc_decompressor()) {
  if (inflater_ == nullptr) throw std::bad_alloc();
}

ChunkDecoder::~ChunkDecoder() { libdeflate_free_decompressor(inflater_); }

bool ChunkDecoder::decode(Buffer<std::byte>& stored, std::uint32_t skipped, Buffer<std::byte>& elements) {
  Buffer<std::byte>* current = &stored;
  for (std::size_t place = filters_.size(); place-- > 0;) {
    if ((skipped >> place & 1) != 0) continue;
    Buffer<std::byte>& undone = place == 0 ? elements : shuffled_;
    undone.resize(chunk_bytes_);
    if (!undo(filters_[place], *current, undone)) return false;
    current = &undone;
  }
  current->swap(elements);
  return elements.size() == chunk_bytes_;
}

bool ChunkDecoder::undo(H5Z_filter_t filter, std::span<const std::byte> from, std::span<std::byte> to) {
  if (filter == H5Z_FILTER_DEFLATE) {
    return libdeflate_zlib_decompress(inflater_, from.data(), from.size(), to.data(), to.size(), nullptr) ==
           LIBDEFLATE_SUCCESS;
  }
  if (filter == lzf_filter)
    return lzf_decompress(from.data(), from.size(), to.data(), to.size()) == to.size();
  if (from.size() != to.size()) return false;
  unshuffle(from, to.data(), element_size_);
  return true;
}

}  // namespace clustcmp::hdf5

#include "formats/hdf5/filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {
namespace {

/// A codec as a filter, for the layouts that HDF5 reads itself. It returns 0 if it fails.
template <Codec::Kind kind>
std::size_t undo_filter(unsigned /*flags*/, std::size_t /*setting_count*/, const unsigned* /*settings*/,
                        std::size_t stored_size, std::size_t* capacity, void** buffer) noexcept {
  thread_local std::size_t last_size = 0;
  const std::span given(static_cast<const std::byte*>(*buffer), stored_size);
  Buffer<std::byte> decoded;
  try {
    Buffer<std::byte> stored(given.begin(), given.end());
    decode(std::array{Codec{kind}}, {std::max(last_size, stored_size), max_chunk_bytes}, stored, decoded);
  } catch (...) {
    return 0;
  }
  void* grown = std::realloc(*buffer, decoded.size() + 1);
  if (grown == nullptr) return 0;
  *buffer = grown;
  std::ranges::copy(decoded, static_cast<std::byte*>(grown));
  return *capacity = last_size = decoded.size();
}

struct OwnFilter {
  H5Z_filter_t id;
  Codec::Kind kind;
  H5Z_func_t for_library = nullptr;  // unless it is built in
};

template <Codec::Kind kind>
constexpr OwnFilter in_place_of_plugin(H5Z_filter_t id) {
  return {id, kind, undo_filter<kind>};
}

// The numbers are those of the HDF Group's register of filters.
constexpr std::array own_filters{
    OwnFilter{H5Z_FILTER_DEFLATE, Codec::Kind::zlib},   OwnFilter{H5Z_FILTER_SHUFFLE, Codec::Kind::shuffle},
    in_place_of_plugin<Codec::Kind::lzf>(32000),        in_place_of_plugin<Codec::Kind::blosc>(32001),
    in_place_of_plugin<Codec::Kind::lz4_blocks>(32004), in_place_of_plugin<Codec::Kind::zstd>(32015),
};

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
    const auto* own = std::ranges::find(own_filters, filter, &OwnFilter::id);
    if (own != own_filters.end() && own->for_library != nullptr) {
      const H5Z_class2_t decoder{H5Z_CLASS_T_VERS, filter,  0,       1,
                                 "clustcmp",       nullptr, nullptr, own->for_library};
      check(H5Zregister(&decoder), failure);
    }
    if (H5Zfilter_avail(filter) <= 0) {
      throw Error(fmt::format(
          "{} needs HDF5 filter {} ({}); set HDF5_PLUGIN_PATH to its plugin, or save it with gzip",
          description, filter, name[0] == '\0' ? "unnamed" : name.data()));
    }
    filters[place] = filter;
  }
  return filters;
}

std::optional<std::vector<Codec>> codecs_of(std::span<const H5Z_filter_t> filters, std::size_t element_size) {
  std::vector<Codec> codecs;
  for (const H5Z_filter_t filter : filters) {
    const auto* own = std::ranges::find(own_filters, filter, &OwnFilter::id);
    if (own == own_filters.end()) return std::nullopt;
    codecs.push_back({own->kind, element_size});
  }
  return codecs;
}

}  // namespace clustcmp::hdf5

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/codecs/codec.hpp"
#include "formats/hdf5/handle.hpp"

namespace clustcmp::hdf5 {

/// A dataset's filters, in the order in which its writer applied them. Throws Error if neither we nor HDF5
/// can undo one.
[[nodiscard]] std::vector<H5Z_filter_t> filters_of(hid_t creation, const std::string& description);

/// The filters as codecs, which threads can undo at the same time. Nothing if one of them needs HDF5.
[[nodiscard]] std::optional<std::vector<Codec>> codecs_of(std::span<const H5Z_filter_t> filters,
                                                          std::size_t element_size);

}  // namespace clustcmp::hdf5

#pragma once

#include <optional>
#include <string>

#include "columns/stored_array.hpp"
#include "formats/hdf5/dataset.hpp"

namespace clustcmp::hdf5 {

/// A dataset's elements, or one field of them. Where the layout allows, HDF5 only locates the bytes, and
/// each thread reads and decodes its own. Hold the Lock.
[[nodiscard]] StoredArray dataset_array(const Dataset& dataset,
                                        const std::optional<std::string>& field = std::nullopt);

}  // namespace clustcmp::hdf5

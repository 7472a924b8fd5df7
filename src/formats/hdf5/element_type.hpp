#pragma once

#include <optional>
#include <string>
#include <vector>

#include "columns/elements.hpp"
#include "formats/hdf5/dataset.hpp"

namespace clustcmp::hdf5 {

/// How a dataset's elements are brought into memory.
struct MemoryType {
  ElementType element;
  Handle type;             // for H5Dread
  bool as_stored = false;  // the file holds these very bytes, so HDF5 need not convert them
};

/// The type of the elements, or of one `field` of them, which loses no value. Throws Error unless they
/// are numbers or text. Hold the Lock.
[[nodiscard]] MemoryType memory_type(const Dataset& dataset, const std::optional<std::string>& field);

/// The fields of a compound type; none for any other. Hold the Lock.
[[nodiscard]] std::vector<std::string> field_names(hid_t type);

}  // namespace clustcmp::hdf5

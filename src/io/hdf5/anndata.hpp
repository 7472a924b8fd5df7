#pragma once

#include <memory>

#include "clustcmp/io/label_column.hpp"
#include "io/array/stored_array.hpp"

// AnnData's columns that take two arrays. Each goes by the description of the first.

namespace clustcmp::hdf5 {

/// Each code is a place among the categories, which are names whatever their type, or -1 if missing.
[[nodiscard]] std::unique_ptr<LabelColumn> categorical_column(StoredArray codes, StoredArray categories);

/// A value is missing where the mask is set.
[[nodiscard]] std::unique_ptr<LabelColumn> nullable_column(StoredArray values, StoredArray mask);

}  // namespace clustcmp::hdf5

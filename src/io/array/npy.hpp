#pragma once

#include <filesystem>

#include "io/array/stored_array.hpp"

namespace clustcmp {

/// The array in a file of NumPy's format, version 1 to 3.
[[nodiscard]] StoredArray open_npy(const std::filesystem::path& path);

}  // namespace clustcmp

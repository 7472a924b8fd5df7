#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// Zarr 2, Zarr 3 and N5: directories with a file of JSON for each array, and a file for each chunk.
[[nodiscard]] Format zarr_format();

}  // namespace clustcmp

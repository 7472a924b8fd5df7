#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// TIFF and BigTIFF, with the pages as the first dimension.
[[nodiscard]] Format tiff_format();

}  // namespace clustcmp

#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// PNG images of any depth and colour type.
[[nodiscard]] Format png_format();

}  // namespace clustcmp

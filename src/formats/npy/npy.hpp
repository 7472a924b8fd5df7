#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// NumPy's format, version 1 to 3.
[[nodiscard]] Format npy_format();

}  // namespace clustcmp

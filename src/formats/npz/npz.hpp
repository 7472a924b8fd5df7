#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// NumPy's zip archives of npy files, stored or deflated.
[[nodiscard]] Format npz_format();

}  // namespace clustcmp

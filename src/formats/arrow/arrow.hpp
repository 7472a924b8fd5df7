#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// Parquet, and Arrow IPC as a file (Feather 2) or a stream.
[[nodiscard]] Format arrow_format();

}  // namespace clustcmp

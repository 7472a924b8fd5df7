#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// One label a line, CSV and TSV, compressed or not. It takes any file that no other format does.
[[nodiscard]] Format text_format();

}  // namespace clustcmp

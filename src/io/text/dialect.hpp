#pragma once

#include <span>
#include <string>

#include "io/text/cells.hpp"
#include "io/text/head.hpp"

namespace clustcmp {

/// The separator and the number of columns that most of the first lines agree on. `names` are the
/// headers or column numbers that the user asked for.
[[nodiscard]] Dialect find_dialect(const Head& head, std::span<const std::string> names);

}  // namespace clustcmp

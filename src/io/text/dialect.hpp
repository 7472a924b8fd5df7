#pragma once

#include <deque>
#include <span>
#include <string>

#include "clustcmp/core/base/execution.hpp"
#include "io/text/cells.hpp"
#include "io/text/head.hpp"

namespace clustcmp {

/// The separator and the number of columns that most of the first lines agree on. `names` are the
/// headers or column numbers that the user asked for. Whether spaces separate may take a pass over all
/// `files`.
[[nodiscard]] Dialect find_dialect(const Head& head, const std::deque<TextFile>& files,
                                   std::span<const std::string> names, const Execution& execution);

}  // namespace clustcmp

#pragma once

#include "io/line_up.hpp"
#include "io/side.hpp"

namespace clustcmp {

/// Opens `options.features`, and sets the features and their rows in `items`, which holds the rest already.
/// `sides` are the open reference, candidate and any counts. `id_columns` describes those that joined them.
void add_features(LinedUp& items, std::span<const InputSide> sides, std::vector<std::string> id_columns,
                  const InputOptions& options, const Execution& execution);

}  // namespace clustcmp

#pragma once

#include <vector>

#include "clustcmp/io/read_table.hpp"
#include "command_line.hpp"

namespace clustcmp {

/// `options`, and those that say how to read labels.
[[nodiscard]] std::vector<Option> with_input_options(std::vector<Option> options);

/// What those options were set to. The caller fills in the sources.
[[nodiscard]] InputOptions input_options(const Arguments& arguments);

}  // namespace clustcmp

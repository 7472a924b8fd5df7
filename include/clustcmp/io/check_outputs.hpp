#pragma once

#include <filesystem>
#include <vector>

#include "clustcmp/io/read_table.hpp"

namespace clustcmp {

/// Throws Error if an output file would replace one that the sources name or another output, or cannot be
/// created. Call it before the work, so that a slip of the hand costs nothing.
void check_outputs(const std::vector<std::filesystem::path>& outputs, const InputOptions& inputs);

}  // namespace clustcmp

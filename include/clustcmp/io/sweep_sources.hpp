#pragma once

#include <span>
#include <string>
#include <vector>

#include "clustcmp/io/read_table.hpp"

namespace clustcmp {

/// A source per candidate: each argument whose NAME is a glob becomes one for each name that matches, but
/// the reference itself and ids, of which `notes` may tell.
/// Throws Error if one matches nothing, or a pipe would have to be read twice.
[[nodiscard]] std::vector<std::string> sweep_candidates(const InputOptions& options,
                                                        std::span<const std::string> arguments,
                                                        std::vector<std::string>& notes,
                                                        const Execution& execution);

}  // namespace clustcmp

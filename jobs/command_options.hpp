#pragma once

#include "command_line.hpp"
#include "commands/commands.hpp"

namespace clustcmp {

/// Adds the options that say how to read the labels, and for `with_reference_options` those that need one
/// reference.
[[nodiscard]] std::vector<Option> with_input_options(std::vector<Option> options);
[[nodiscard]] std::vector<Option> with_reference_options(std::vector<Option> options);

/// The operands from `first_candidate` on are the candidates.
[[nodiscard]] Command command_of(const Arguments& arguments, std::size_t first_candidate);

}  // namespace clustcmp

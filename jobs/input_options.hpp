#pragma once

#include "command_line.hpp"
#include "engine/request.hpp"

namespace clustcmp {

/// `options`, and those that say how to read labels.
[[nodiscard]] std::vector<Option> with_input_options(std::vector<Option> options);

/// The operands as the reference and the candidates, with what those options were set to. `outputs` are the
/// options that name a file to write.
[[nodiscard]] Request input_request(const Arguments& arguments, const std::vector<std::string>& outputs);

}  // namespace clustcmp

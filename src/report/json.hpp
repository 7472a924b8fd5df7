#pragma once

#include <string>

#include "engine/result.hpp"

namespace clustcmp {

/// One JSON object and a line end.
[[nodiscard]] std::string to_json(const Result& result);

}  // namespace clustcmp

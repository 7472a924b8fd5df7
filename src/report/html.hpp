#pragma once

#include <string>

#include "engine/reading.hpp"

// Pictures of a scored reading that has a pairing.
namespace clustcmp {

/// One page that needs no network and no script, and is small at any size of table.
[[nodiscard]] std::string to_html(const Reading& reading);

/// The page's heat map as a file of its own.
[[nodiscard]] std::string heat_map_svg(const Reading& reading);

}  // namespace clustcmp

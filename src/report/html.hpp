#pragma once

#include <string>

#include "engine/result.hpp"

namespace clustcmp {

/// One page that shows where the two clusterings differ. It has no script and loads nothing, and its
/// size does not grow with the table.
[[nodiscard]] std::string to_html(const Result& result, const Table& table, const NamedPairing& pairing);

}  // namespace clustcmp

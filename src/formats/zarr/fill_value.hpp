#pragma once

#include "columns/elements.hpp"
#include "formats/zarr/node.hpp"

namespace clustcmp::zarr {

/// A fill value as Layout::fill, or nothing if the type cannot hold it. Null is zero or empty text, which is
/// what the writers read it as.
[[nodiscard]] std::optional<std::string> stored_fill(const Json& value, ElementType type, bool is_base64);

}  // namespace clustcmp::zarr

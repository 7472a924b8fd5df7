#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// Text that lists each cluster's members, or else a table. Only the unpacked text tells which, and a pipe
/// can be read just once, so the two are one Format.
[[nodiscard]] StorePtr open_lists_or_table(const Opening& opening);

}  // namespace clustcmp

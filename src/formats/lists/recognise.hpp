#pragma once

#include "formats/format.hpp"
#include "formats/lists/members.hpp"

namespace clustcmp {

/// How a file lists its clusters, by its first lines, or nothing for a table. Throws Error if it may be
/// either.
[[nodiscard]] std::optional<ListDialect> recognise_lists(const TextFile& file, const Opening& opening);

}  // namespace clustcmp

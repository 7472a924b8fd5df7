#pragma once

#include "io/text/text_table.hpp"

namespace clustcmp {

/// Throws Error if a later file of the table starts with what looks like a header, but not the first file's.
/// Call it once it is settled whether the table has a header.
void check_later_headers(const TextTable& table, const Execution& execution);

}  // namespace clustcmp

#pragma once

#include <ostream>

#include "clustcmp/core/pairing/pairing.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// Writes CSV: a line per reference cluster, with its partner if it has one, then a line per candidate
/// cluster that has none. Each part is in label order.
void write_pairs(std::ostream& out, const Table& table, const Pairing<Count>& pairing);

}  // namespace clustcmp

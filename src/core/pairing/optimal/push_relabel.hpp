#pragma once

#include "core/pairing/optimal/graph.hpp"

namespace clustcmp {

/// Grows a matching until it has as many pairs as `pattern` allows. A paired column stays paired.
void maximize_pairs(const Pattern& pattern, Buffer<ClusterId>& column_of_row,
                    Buffer<ClusterId>& row_of_column, WorkMeter& meter);

}  // namespace clustcmp

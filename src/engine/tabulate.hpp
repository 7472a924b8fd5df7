#pragma once

#include "clustcmp/core/labels/label_coder.hpp"
#include "engine/ranks.hpp"

namespace clustcmp {

struct Tabulation {
  LabelledCounts counts;  // on rank 0 alone
  Count items = 0;        // all that the ranks' sources gave, also those that decode as missing
  double count_seconds = 0;
  double reduce_seconds = 0;
};

/// Collective. Counts each rank's share of the items, labels the counts and merges them on rank 0.
[[nodiscard]] Tabulation tabulate(BlockSource& share, const LabelCoder& reference,
                                  const LabelCoder& candidate, const Ranks& ranks,
                                  const Execution& execution);

}  // namespace clustcmp

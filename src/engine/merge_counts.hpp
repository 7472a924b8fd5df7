#pragma once

#include "clustcmp/core/labels/label_coder.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// How one side's keys become labels.
struct SideCoding {
  const LabelCoder& coder;
  MissingWords missing = {};
  bool stays_text = false;  // even if all are whole numbers, so that apply_rules can note their spellings
};

/// Collective. Puts each rank's counts under their labels, and merges them on rank 0. Items whose label turns
/// out to be missing drop out.
[[nodiscard]] LabelledCounts merge_counts(KeyedCounts keyed, const SideCoding& reference,
                                          const SideCoding& candidate, const Ranks& ranks,
                                          const Execution& execution);

}  // namespace clustcmp

#pragma once

#include <string>
#include <vector>

#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// What to do with one side's noise labels, which are given as a user typed them.
struct LabelRules {
  std::vector<std::string> ignore;      // leave out the items with these labels
  std::vector<std::string> singletons;  // make each item with these labels a cluster of its own
};

/// Applies both sides' rules to the merged counts. Adds to `notes` what a user should hear about the
/// labels, such as a named one that never occurs.
[[nodiscard]] LabelledCounts apply_rules(LabelledCounts counts, const LabelRules& reference,
                                         const LabelRules& candidate, std::vector<std::string>& notes,
                                         const Execution& execution);

}  // namespace clustcmp

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/core/base/wording.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// What to do with one side's noise labels, which are given as a user typed them.
struct LabelRules {
  std::vector<std::string> ignore;      // leave out the items with these labels
  std::vector<std::string> singletons;  // make each item with these labels a cluster of its own
};

struct SideRules {
  LabelRules labels;
  /// If set, the side's text is read by value once only whole numbers and these words are left of it.
  std::optional<MissingWords> by_value_beside;
  /// For a sample: items that lose their label here join the cluster without a name, which stays one.
  bool keeps_unlabelled = false;
  bool takes_notes = true;
};

/// How the labels of a side were written that apply_rules read by value.
struct Spellings {
  Labels numbers;
  Labels texts;  // for each number, the first in byte order

  /// Some of the numbers, as those texts.
  [[nodiscard]] Labels respell(const Labels& labels) const;
  [[nodiscard]] bool any_zero_padded() const;
};

struct RuledCounts {
  LabelledCounts counts;
  Count ignored_items = 0;
  std::array<std::optional<Spellings>, 2> spellings;
  std::array<std::vector<std::string>, 2> ignored_labels;  // by Labels::name
  std::vector<std::string> notes;  // what a user should hear, such as a named label that never occurs
};

/// Applies the reference's and the candidate's rules to the merged counts. Ignoring a label gives what
/// deleting its items would have. A side's last cluster may have no name, and is then split into singletons.
[[nodiscard]] RuledCounts apply_rules(LabelledCounts counts, const std::array<SideRules, 2>& rules,
                                      const Wording& wording, const Execution& execution);

/// For each cluster, whether it has the label that a user typed. The labels may be in any order.
[[nodiscard]] std::vector<bool> clusters_labelled(const Labels& labels, std::string_view typed);

}  // namespace clustcmp

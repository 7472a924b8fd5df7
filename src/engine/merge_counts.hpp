#pragma once

#include "clustcmp/core/table/groups.hpp"
#include "engine/count_items.hpp"

namespace clustcmp {

/// How one side's keys become labels.
struct SideCoding {
  const LabelCoder& coder;
  MissingWords missing = {};
  bool stays_text = false;         // as zero-padded numbers do, so that apply_rules can note the spellings
  std::optional<Key> absent = {};  // the key of the cluster without a name
  bool keeps_unlabelled = false;  // items whose label turns out to be missing go there too, and else drop out
};

/// Collective. The clusters of ascending keys.
[[nodiscard]] DecodedKeys decode_side(Buffer<Key> keys, const SideCoding& side, const Crew& crew);

/// Collective. Puts each rank's counts under their labels, and merges them on rank 0.
[[nodiscard]] LabelledCounts merge_counts(KeyedCounts keyed, const SideCoding& reference,
                                          const SideCoding& candidate, const Crew& crew);

struct MergedGroups {
  GroupedCounts counts;
  Labels labels;                                // of the groups; the last has no name, and stands for none
  std::vector<std::array<Count, fates>> items;  // of each
};

/// Collective. The same for counts whose rows are those of `keys`.
[[nodiscard]] MergedGroups merge_groups(KeyedCounts keyed, GroupKeys& keys, const SideCoding& groups,
                                        const SideCoding& reference, const SideCoding& candidate,
                                        const Crew& crew);

}  // namespace clustcmp

#pragma once

#include <map>

#include "clustcmp/core/indices/clusters.hpp"
#include "clustcmp/core/labels/label_rules.hpp"
#include "clustcmp/core/labels/renaming.hpp"
#include "engine/merge_counts.hpp"
#include "engine/result.hpp"

namespace clustcmp {

/// One candidate against the reference, ready to be scored.
struct Reading {
  Table table;
  Result result;  // all but its scores and its total time
  /// For each side that was read by value, and came as text in memory or with leading zeros.
  BySide<std::optional<Spellings>> spellings = {};
  BySide<std::vector<std::string>> ignored_labels = {};
  std::optional<Renaming> renaming = {};
  std::optional<FeatureSums> feature_sums = {};

  /// Of each of the result's groups, unless none of its items is left.
  std::vector<std::optional<Table>> group_tables = {};
  /// If each group has clusters of its own: where they start in the table, and then where they end.
  BySide<std::vector<ClusterId>> group_starts = {};

  std::optional<Sampling> sampling = {};
  Buffer<Count> whole_sizes = {};  // of a sample's candidate clusters, with the items that were not sampled
  /// Where the second largest parts of some clusters start.
  std::optional<BySide<std::map<ClusterId, std::string>>> places = {};

  [[nodiscard]] const Labels& labels(std::size_t side) const {
    return side == 0 ? table.reference() : table.candidate();
  }
  [[nodiscard]] bool has_local_labels() const { return !group_starts[0].empty(); }
  [[nodiscard]] std::size_t group_of(std::size_t side, ClusterId cluster) const {
    return std::ranges::upper_bound(group_starts[side], cluster) - group_starts[side].begin() - 1;
  }
  [[nodiscard]] const std::string& group_name(std::size_t side, ClusterId cluster) const {
    return result.groups[group_of(side, cluster)].group.text;
  }

  /// Fills in the scores of the result, and those of its groups.
  void score(const ScoreRequest& request, const ScoreRequest& for_groups, const Execution& execution);
};

/// Each side's labels as the user wrote them.
class SpelledLabels {
 public:
  explicit SpelledLabels(const Reading& reading) : reading_(reading) {
    for (const std::size_t side : {0, 1}) {
      if (const auto& spellings = reading.spellings[side])
        texts_[side] = spellings->respell(reading.labels(side));
    }
  }

  [[nodiscard]] const Labels& operator[](std::size_t side) const {
    return reading_.spellings[side] ? texts_[side] : reading_.labels(side);
  }

 private:
  const Reading& reading_;
  BySide<Labels> texts_;
};

/// How merged counts become a reading.
struct Finishing {
  BySide<SideRules> rules;
  const Wording& wording;
  const Execution& execution;

  /// `items` is the number that were counted, with a label or not, and `result` holds what is known of them.
  /// Nothing if no item is left; `result` then says why.
  [[nodiscard]] std::optional<Reading> attempt(LabelledCounts counts, Count items, Result& result) const;
  /// Throws Error if no item is left.
  [[nodiscard]] Reading finish(LabelledCounts counts, Count items, Result result) const;
  /// The same for groups, which `name` gives their names.
  [[nodiscard]] Reading finish(const MergedGroups& merged, const std::function<GroupName(ClusterId)>& name,
                               bool has_local_labels, Result result) const;
};

}  // namespace clustcmp

#pragma once

#include "clustcmp/core/pairing/centroid.hpp"
#include "engine/request.hpp"
#include "engine/result.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// One candidate against the reference, ready to be scored.
struct Reading {
  Table table;
  Result result;  // all but its scores and its total time
  std::optional<FeatureSums> feature_sums = {};
  /// For each side that came as text in memory and was read by value.
  std::array<std::optional<Spellings>, 2> spellings = {};

  /// Fills in the result's scores.
  void score(const ScoreRequest& request, const Execution& execution);
};

/// Collective. The engine: opens the sources, makes the plans and runs them. Rank 0
/// gets each candidate's reading, in order. If anything fails, `take` included, all ranks throw.
void read_tables(const Request& request, const Ranks& ranks, const Execution& execution,
                 const std::function<void(Reading)>& take);

/// Makes a reading of merged counts. `items` is the number that both sides have, with a label or not, and
/// `result` holds what is known of them.
[[nodiscard]] Reading finish_reading(LabelledCounts counts, Count items,
                                     const std::array<SideRules, 2>& rules, const Wording& wording,
                                     Result result, const Execution& execution);

}  // namespace clustcmp

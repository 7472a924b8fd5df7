#pragma once

#include <deque>

#include "engine/join/join.hpp"

namespace clustcmp {

/// The columns to count. Those of one source are in the same order.
struct Items {
  KeyedColumn reference;
  std::deque<KeyedColumn> candidates = {};  // of one table, if there are several
  std::optional<KeyedColumn> counts = {};
};

/// One rank's counts of one candidate.
struct Counted {
  KeyedCounts keyed;
  Count missing_items = 0;
};

/// Counts this rank's share of items that go by position, for each candidate, in one pass. It does not
/// communicate.
[[nodiscard]] std::vector<Counted> count_items(Items& items, const Ranks& ranks, const Execution& execution);

/// Collective. The absent chunks that went into one candidate's counts, each taken once.
[[nodiscard]] Count count_absent_chunks(const Items& items, std::size_t candidate, const Ranks& ranks);
struct CountedJoin {
  std::vector<Counted> counted;
  OneSided one_sided;
};

/// Collective. The same for items that are joined by id. `way_out` is as for `join`.
[[nodiscard]] CountedJoin count_joined(Items& items, bool counts_follow_candidate, const JoinIds& ids,
                                       const std::string& way_out, const Run& run);

}  // namespace clustcmp

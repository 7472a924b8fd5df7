#pragma once

#include <deque>

#include "engine/keyed_column.hpp"

namespace clustcmp {

/// Columns that are lined up, in the order of the candidates' rows.
struct Items {
  KeyedColumn reference;
  std::deque<KeyedColumn> candidates;  // of one table, if there are several
  std::optional<KeyedColumn> counts;
};

/// One rank's counts of one candidate.
struct Counted {
  KeyedCounts keyed;
  Count missing_items = 0;
  Count unmatched_items = 0;  // which the reference lacks
};

/// Counts this rank's share of the items for each candidate, in one pass. It does not communicate.
[[nodiscard]] std::vector<Counted> count_items(Items& items, const Ranks& ranks, const Execution& execution);

/// Collective. The absent chunks that went into one candidate's counts, each taken once. Only rank 0 gets it.
[[nodiscard]] Count count_absent_chunks(const Items& items, std::size_t candidate, const Ranks& ranks);

}  // namespace clustcmp

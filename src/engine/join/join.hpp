#pragma once

#include "engine/join/match.hpp"

namespace clustcmp {

/// The ids of a planned join, opened.
struct JoinIds {
  std::array<ColumnPtr, 2> columns;
  bool are_integers = false;
  bool agree = false;  // row for row, so that no join is needed

  /// Collective. If there are `files`, an id is known only within its own.
  JoinIds(const PlannedJoin& plan, std::span<const StorePtr> stores, const Run& run,
          const std::array<ColumnPtr, 2>& files = {});

  [[nodiscard]] std::string description() const {
    return columns[0]->description() + " and " + columns[1]->description();
  }
};

/// One pass's matches on one rank.
struct MatchStream {
  /// Passes matches to its argument until none is left. Threads call it at the same time.
  std::function<void(const std::function<void(Matches)>&)> drain;
  std::uint64_t length = 0;  // about how many
};

/// Collective. A partitioned hash join: rows go to the rank and partition that their id's hash belongs to,
/// and each partition is joined within the cache. If the rows would take more than the options allow, it
/// reads them in several passes, each for a part of the hashes. `take` gets each pass's matches, and must not
/// communicate.
///
/// Throws for a repeated id, and if no id is on both sides.
OneSided join(const JoinIds& ids, std::array<JoinSide, 2> sides, Marks marks, const Run& run,
              const std::function<void(const MatchStream&)>& take);

struct MatchedRows {
  RowMap rows;  // for each row on the right, that with the same id on the left
  OneSided one_sided;
};

/// Collective. Every rank joins all rows for itself.
[[nodiscard]] MatchedRows left_rows(const JoinIds& ids, const Run& run);

}  // namespace clustcmp

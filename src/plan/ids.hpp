#pragma once

#include "plan/facts.hpp"
#include "plan/plan.hpp"

// Which of two sources' columns are their ids, if any.

namespace clustcmp {

/// What one source has beside its labels.
struct SideFacts {
  std::size_t store = 0;
  std::string description;
  std::uint64_t size = 0;
  std::vector<ColumnFacts> named;   // by --id
  std::vector<ColumnFacts> others;  // if there are none of those
};

struct IdChoice {
  std::vector<ColumnFacts> left;  // none where the line numbers stand in
  std::vector<ColumnFacts> right;
  bool is_numbered = false;  // both number their lines under a name such as id, so they go by position

  [[nodiscard]] bool is_join() const { return !left.empty() || !right.empty(); }
};

/// Throws Error if columns may or may not be ids.
[[nodiscard]] IdChoice choose_ids(const SideFacts& left, const SideFacts& right, const InputOptions& options);

[[nodiscard]] PlannedJoin planned_join(const SideFacts& left, const SideFacts& right, const IdChoice& ids,
                                       const InputOptions& options);

/// The description of what would have been a side's ids, if the other had some too.
[[nodiscard]] std::optional<std::string> unused_ids(const SideFacts& side);

/// The keys of the columns that an output can name the items by, if there are any.
[[nodiscard]] std::vector<std::string> naming_ids(const SideFacts& side);

}  // namespace clustcmp

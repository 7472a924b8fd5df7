#pragma once

#include "engine/run.hpp"

namespace clustcmp {

/// For each row of one source, the row of the same item in another, or no_row. Null stands for the same rows.
using RowMap = std::shared_ptr<const Buffer<std::uint32_t>>;
inline constexpr std::uint32_t no_row = UINT32_MAX;

/// The map that takes `first` and then `second`.
[[nodiscard]] RowMap chained(const RowMap& first, const RowMap& second);
/// The map back from the `size` rows that `rows` leads to.
[[nodiscard]] RowMap inverted(const RowMap& rows, std::uint64_t size);

struct Join {
  RowMap left_rows;  // of each row on the right
  std::uint64_t only_left = 0;
  std::uint64_t only_right = 0;
  std::string columns;    // the ids, for the result
  std::string unmatched;  // their numbers and some examples; empty if there are none
};

/// Collective. Matches ids by their whole text. If the ranks find that they agree row for row, that is all;
/// otherwise every rank holds the whole join. Throws for a repeated id, if no id is on both sides, and past
/// 4,294,967,294 rows.
[[nodiscard]] Join join_ids(const PlannedJoin& plan, std::span<const StorePtr> stores, const Run& run);

}  // namespace clustcmp

#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "io/ids/id_column.hpp"

// Which of two sources' columns are their ids, as far as samples show.

namespace clustcmp {

/// What one source has beside its labels.
struct SideColumns {
  std::vector<IdColumn> ids;     // those that --id names, or else the format's own
  std::vector<IdColumn> others;  // without --id: a table's other columns, or the arrays named like ids
};

/// How likely a column whose values all differ is to hold ids, from most to least.
enum class IdKind {
  names,
  former_line_numbers,  // the unnamed index that pandas and R keep when rows are sorted or left out
  line_numbers,
  measurements,
};

[[nodiscard]] IdKind id_kind(const IdColumn* column);
[[nodiscard]] int how_many(IdKind kind, const IdColumn* left, const IdColumn* right);

struct IdChoice {
  IdColumn* left;
  IdColumn* right;
  bool has_rivals = false;  // other columns might have served

  /// True if both have one header, and it is such as `id`.
  [[nodiscard]] bool is_named_as_ids() const;
};

/// `are_named` says that --id was given.
[[nodiscard]] std::optional<IdChoice> choose_ids(SideColumns& left, SideColumns& right, bool are_named);

/// The pairs of other columns that both sides name alike, in the left side's order.
[[nodiscard]] std::vector<std::pair<const IdColumn*, const IdColumn*>> others_named_alike(
    const SideColumns& left, const SideColumns& right);

/// The first column of this kind whose values all differ, or would but for a few repeats; or null.
[[nodiscard]] const IdColumn* likely_ids(const SideColumns& side, IdKind kind = IdKind::names);

}  // namespace clustcmp

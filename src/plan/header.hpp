#pragma once

#include "clustcmp/core/base/wording.hpp"
#include "plan/facts.hpp"

// Is a table's first line its header? The facts are those of the rows below it, and `labels` are the keys of
// the columns that are read as labels or counts.

namespace clustcmp {

enum class Top {
  header,
  data,
  pandas_or_data,  // 0, or 0,1,..., as pandas heads columns that have no name
  unclear,
};

[[nodiscard]] constexpr bool is_clear(Top top) { return top == Top::header || top == Top::data; }

/// For messages.
[[nodiscard]] std::string line_excerpt(const FirstLine& line);

/// What the table itself shows.
[[nodiscard]] Top judge_top(Facts columns, std::span<const std::string> labels);

/// A table, or the source that it is compared with.
struct Lengths {
  std::uint64_t with_header = 0;
  std::uint64_t without_header = 0;  // the same if that is settled

  [[nodiscard]] std::uint64_t given(bool is_header) const { return is_header ? with_header : without_header; }
};

/// What the other source shows of a first line that is unclear by itself.
struct Partner {
  Lengths lengths;
  bool is_text = false;
  bool is_unclear = false;
  std::vector<std::string> first_line;  // if it may be a header
  Facts ids;                            // the columns that may hold them
};

[[nodiscard]] Top judge_by_partner(Top own, Facts columns, std::span<const std::string> labels,
                                   Lengths lengths, const Partner& partner);

/// The user's word is for both sides. But where the other side may have needed it, a table that clearly goes
/// against it keeps its own answer, unless the lengths say otherwise.
[[nodiscard]] bool follow_option(bool is_header, Top own, Lengths lengths, const Partner& partner);

/// Throws Error if a later file starts with a row that may be another header. The facts are those of all
/// rows.
void check_later_files(std::span<const FirstLine> lines, Facts columns, const Wording& wording);

}  // namespace clustcmp

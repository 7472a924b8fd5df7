#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"
#include "io/ids/id_column.hpp"

namespace clustcmp {

/// Rows of a source that is joined by id.
using Rows = Buffer<std::uint32_t>;
inline constexpr std::uint32_t no_row = UINT32_MAX;

/// The ids that the other side lacks.
struct Unmatched {
  std::uint64_t count = 0;
  std::vector<std::uint64_t> examples;  // the first few rows
};

struct Join {
  Rows right_rows;  // for each row on the left, that with the same id on the right, or no_row
  Unmatched left;
  Unmatched right;
  std::vector<std::string> id_columns;  // their descriptions, where the caller notes them
};

struct RepeatedId {
  bool is_left = false;
  std::string id;
};

/// Matches ids by their whole text, in memory. Throws Error past 4,294,967,294 rows.
[[nodiscard]] std::variant<Join, RepeatedId> join_ids(const IdColumn& left, const IdColumn& right,
                                                      const Execution& execution);

/// True if a value occurs twice in the first `rows` rows.
[[nodiscard]] bool has_repeat(const IdColumn& column, std::uint64_t rows, const Execution& execution);

}  // namespace clustcmp

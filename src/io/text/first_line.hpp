#pragma once

#include <memory>
#include <span>

#include "io/ids/id_column.hpp"
#include "io/text/text_table.hpp"

// Is a table's first line its header? Both questions are asked while it is set aside as one.

namespace clustcmp {

enum class FirstLine {
  header,
  data,
  data_or_pandas_header,  // 0, or 0,1,..., and its label never recurs
  unsure,
};

/// What the table itself shows. `labels` are the columns that are read from it.
[[nodiscard]] FirstLine judge_first_line(const std::shared_ptr<const TextTable>& table,
                                         std::span<const std::size_t> labels, const Execution& execution);

/// What the other side's `ids` show. `undecided` is that side's first line, if they leave it out for now.
[[nodiscard]] FirstLine judge_by_ids(const std::shared_ptr<const TextTable>& table,
                                     std::span<const std::size_t> labels, std::span<const IdColumn> ids,
                                     std::span<const std::string> undecided, const Execution& execution);

}  // namespace clustcmp

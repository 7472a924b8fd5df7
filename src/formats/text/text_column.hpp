#pragma once

#include "formats/text/text_table.hpp"

namespace clustcmp {

/// A table's rows, once it is settled whether its first line is a header. If so, that line is also left out
/// where later files repeat it.
struct TextRows {
  TextRows(std::shared_ptr<const TextTable> text, bool has_header);

  [[nodiscard]] std::uint64_t size() const { return starts.back(); }
  [[nodiscard]] std::size_t block_of(std::uint64_t row) const {
    return std::ranges::upper_bound(starts, row) - starts.begin() - 1;
  }

  std::shared_ptr<const TextTable> table;
  std::vector<std::uint64_t> starts{0};  // the first row of each block, and the number of rows
  std::uint64_t grain = 1;               // rows that a thread's cache holds with room to spare
};

/// How to read a column's cells.
struct CellRules {
  ReadAs use = ReadAs::cells;
  const MissingWords* missing = nullptr;  // the bare words that are no label
  bool is_saved = false;                  // labels lose the ' that keeps spreadsheets from running them
  bool is_verbatim = false;               // labels stay text, even if all look like numbers
};

[[nodiscard]] ColumnPtr text_column(std::shared_ptr<const TextRows> rows, std::size_t column,
                                    std::string description, const CellRules& rules);

}  // namespace clustcmp

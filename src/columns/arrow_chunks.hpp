#pragma once

#include <deque>

#include "columns/arrow_column.hpp"

namespace clustcmp {

/// All that an Arrow stream gave: the chunks of one column, or of a table.
class ArrowChunks {
 public:
  ArrowChunks(ArrowArrayStream& stream, const std::string& description);
  ArrowChunks(const ArrowChunks&) = delete;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_table() const { return std::string_view(schema_.format) == "+s"; }
  /// Of a table's columns.
  [[nodiscard]] std::vector<std::string> names() const;
  /// A view of the table's column at `place`, or of the only one. Null as arrow_column is.
  [[nodiscard]] ColumnPtr column(std::size_t place, const std::string& description) const;

 private:
  ArrowOwned<ArrowSchema> schema_;
  std::deque<ArrowOwned<ArrowArray>> chunks_;
  std::uint64_t size_ = 0;
};

}  // namespace clustcmp

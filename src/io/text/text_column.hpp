#pragma once

#include <memory>

#include "clustcmp/io/label_column.hpp"
#include "io/text/text_table.hpp"

namespace clustcmp {

/// A column's labels. Those of a saved table lose the ' that keeps spreadsheets from running them.
[[nodiscard]] std::unique_ptr<LabelColumn> text_labels(std::shared_ptr<const TextTable> table,
                                                       std::size_t column, bool is_saved_table);

/// A column of counts, as integers. Reading throws Error for any but a whole number, 0 or more.
[[nodiscard]] std::unique_ptr<LabelColumn> text_counts(std::shared_ptr<const TextTable> table,
                                                       std::size_t column);

}  // namespace clustcmp

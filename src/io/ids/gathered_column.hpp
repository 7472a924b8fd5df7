#pragma once

#include <memory>

#include "clustcmp/io/label_column.hpp"
#include "io/ids/join.hpp"

namespace clustcmp {

/// The items `rows` of `source`, in that order. The source is read into memory when a reader is first made.
[[nodiscard]] std::shared_ptr<const LabelColumn> gathered(std::shared_ptr<const LabelColumn> source,
                                                          std::shared_ptr<const Rows> rows,
                                                          const Execution& execution);

/// The sum of the counts that are not among `rows`.
[[nodiscard]] Count count_others(const LabelColumn& counts, const Rows& rows, const Execution& execution);

}  // namespace clustcmp

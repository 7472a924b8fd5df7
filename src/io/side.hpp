#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clustcmp/io/source.hpp"
#include "io/ids/aligner.hpp"
#include "io/text/text_table.hpp"

namespace clustcmp {

/// An open source of labels or counts.
struct InputSide {
  Source source;
  std::shared_ptr<TextTable> table;  // null for arrays; sides in the same files share it
  std::size_t column = 0;            // of the table
  std::shared_ptr<const LabelColumn> array;

  [[nodiscard]] std::uint64_t size() const { return table ? table->rows() : array->size(); }
};

[[nodiscard]] bool same_files(const Source& left, const Source& right);

/// Opens the reference, the candidate and any counts, in that order, and settles which column of a table
/// each is and whether the table has a header.
[[nodiscard]] std::vector<InputSide> open_sides(const std::vector<Source>& sources,
                                                const InputOptions& options, std::vector<std::string>& notes,
                                                const Execution& execution);

/// The columns of a side's table that some of `sides` read.
[[nodiscard]] std::vector<std::size_t> columns_in_use(const InputSide& side,
                                                      std::span<const InputSide> sides);

/// What `side` has beside those columns.
[[nodiscard]] SideColumns other_columns(const InputSide& side, std::span<const InputSide> sides,
                                        const InputOptions& options);

}  // namespace clustcmp

#pragma once

#include "formats/store.hpp"

namespace clustcmp::python {

/// Gives the column at a place. Unless it is needed, one that cannot hold labels comes as blank.
using OpenColumn = std::function<ColumnPtr(std::size_t place, bool is_needed)>;

/// A data frame, whose columns are opened as they are asked for. Its index, if it has one, is the last.
[[nodiscard]] StorePtr frame_store(std::string description, const std::vector<std::string>& names,
                                   bool has_index, OpenColumn open);

}  // namespace clustcmp::python

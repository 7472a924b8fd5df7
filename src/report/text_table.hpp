#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clustcmp {

using TextRow = std::vector<std::string>;

/// Lines the rows up in columns. `alignment` has a '<' or a '>' for each column.
[[nodiscard]] std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment,
                                     std::string_view gap = "  ");

}  // namespace clustcmp

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clustcmp {

using TextRow = std::vector<std::string>;

/// The columns that a text takes on a terminal.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// The text, less its middle if it is wider than `width`.
[[nodiscard]] std::string shortened(const std::string& text, std::size_t width);

struct SplitNames {
  std::string start;  // up to a colon or a slash
  std::vector<std::string> rests;
};

[[nodiscard]] SplitNames without_common_start(std::vector<std::string> names);

/// Sources as the first column of a table.
struct SourceNames {
  std::string preface;  // says what they all start with, if that is left out
  std::vector<std::string> shown;
};

[[nodiscard]] SourceNames source_names(const std::vector<std::string>& sources);

/// Names on the left and figures on the right, within 100 columns: the figures that do not fit go on in a
/// table below.
[[nodiscard]] std::string fitted_table(std::vector<TextRow> rows);

/// Lines the rows up in columns. `alignment` has a '<' or a '>' for each column.
[[nodiscard]] std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment,
                                     std::string_view gap = "  ");

}  // namespace clustcmp

#pragma once

#include "formats/text/dialect.hpp"

// Guesses at how a table is written, from the first lines alone. They throw UnclearLine.

namespace clustcmp {

struct Layout {
  Dialect dialect;
  /// The first line with all its fields, below comments and titles. It may be a header or data.
  std::uint64_t begin = 0;
  std::vector<std::string> first_line;
  bool holds_name = false;                // it holds a name that the user asked for
  std::vector<std::string> header_above;  // a header above that line: in a comment, or one field short
  /// Where a line above starts that is a title if a header follows, and may be a row otherwise.
  std::optional<std::uint64_t> unclear_title;
};

/// `names` are the headers or column numbers that the user asked for. `starts_with_data` is the user's word
/// that there is no header.
[[nodiscard]] Layout find_layout(Head head, const Dialect& dialect, std::span<const std::string> names,
                                 bool starts_with_data);

/// Where the rows of a later file start. It is too short, maybe, to show its own layout.
[[nodiscard]] std::uint64_t later_begin(Head head, const Layout& layout);

}  // namespace clustcmp

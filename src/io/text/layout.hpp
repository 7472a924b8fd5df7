#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "io/text/cells.hpp"
#include "io/text/text_file.hpp"

namespace clustcmp {

/// How a file's table is written, and where it starts.
struct Layout {
  Dialect dialect;
  /// The first line with all its fields, below comments and titles. It may be a header or data.
  std::uint64_t begin = 0;
  std::vector<std::string> first_line;
  bool holds_name = false;                 // it holds a name that the user asked for
  std::vector<std::size_t> numeric_below;  // the columns that hold numbers, but not in that line
  std::vector<std::string> header_above;   // a header above that line: in a comment, or one field short
  bool has_title = false;
};

/// Learns the layout of the first file. `names` are the headers or column numbers that the user asked for.
/// Throws Error if it has no table.
[[nodiscard]] Layout find_layout(const std::deque<TextFile>& files, std::span<const std::string> names,
                                 const Execution& execution);

/// Where the rows of a later file start. It is too short, maybe, to show its own layout.
[[nodiscard]] std::uint64_t later_begin(const TextFile& file, const TextFile& first, const Layout& layout);

}  // namespace clustcmp

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The rules for splitting text, followed byte by byte. A record is a line, or several if quotes span them.

namespace clustcmp {

/// Stands between fields. A space means any run of spaces and tabs.
using Separator = char;
inline constexpr Separator no_separator = '\n';

inline constexpr const char* nul_problem = "it holds a NUL byte, so the file is damaged or is not text";

struct RawField {
  std::string_view raw;  // between its quotes, or else without the blanks around it
  bool quoted = false;

  [[nodiscard]] bool is_blank() const { return raw.find_first_not_of(' ') == std::string_view::npos; }
  /// Appends the field with each doubled quote made single.
  void append_to(std::string& text) const;
};

/// Splits the record that `text` starts with into `fields`, and returns its length with its line end.
/// Returns nothing if it has a quote that is not closed.
[[nodiscard]] std::optional<std::size_t> split_record(std::string_view text, Separator separator,
                                                      std::vector<RawField>& fields);

/// The length of the line that `text` starts with, and of its line end.
[[nodiscard]] std::size_t line_length(std::string_view text);

}  // namespace clustcmp

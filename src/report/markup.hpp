#pragma once

#include <string>
#include <string_view>

// Users' text, made safe to show.
namespace clustcmp {

/// For a terminal: control characters, and bytes that are not UTF-8, become escapes such as \x1b.
[[nodiscard]] std::string printable(std::string_view text);

/// The printable text, for an element or a quoted attribute of HTML or SVG.
[[nodiscard]] std::string escape_markup(std::string_view text);

}  // namespace clustcmp

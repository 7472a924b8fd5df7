#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace clustcmp {

/// A value from a file, in quotes and short enough for a message. The parts of a composite id get commas.
[[nodiscard]] inline std::string excerpt(std::string_view value) {
  std::size_t length = std::min<std::size_t>(value.size(), 80);
  while (length > 0 && length < value.size() && (value[length] & 0xc0) == 0x80) --length;  // within UTF-8
  std::string text(value.substr(0, length));
  std::ranges::replace(text, '\0', ',');
  return "'" + text + (length < value.size() ? "...'" : "'");
}

}  // namespace clustcmp

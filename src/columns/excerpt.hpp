#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace clustcmp {

/// A value from a file, in quotes and short enough for a message. The parts of a composite id get commas.
[[nodiscard]] inline std::string excerpt(std::string_view value) {
  constexpr std::size_t most_bytes = 80;
  std::size_t length = std::min(value.size(), most_bytes);
  while (length > 0 && length < value.size() && (value[length] & 0xc0) == 0x80) --length;  // within UTF-8
  std::string text(value.substr(0, length));
  std::ranges::replace(text, '\0', ',');
  return "'" + text + (length < value.size() ? "...'" : "'");
}

/// Names with commas between them, cut short for a message.
[[nodiscard]] inline std::string list_choices(const std::vector<std::string>& names) {
  constexpr std::size_t most = 40;
  std::string text;
  for (std::size_t place = 0; place < std::min(names.size(), most); ++place) {
    text += (place == 0 ? "" : ", ") + names[place];
  }
  return names.size() <= most ? text : text + " and " + std::to_string(names.size() - most) + " more";
}

}  // namespace clustcmp

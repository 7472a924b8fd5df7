#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

[[nodiscard]] inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

[[nodiscard]] inline std::string_view trim_spaces(std::string_view text) {
  while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  return text;
}

/// The exact value of 3, +03, 3.0 or 0.3e1. Nothing for other text, or outside -2^63 to 2^64 - 1.
[[nodiscard]] std::optional<WholeNumber> parse_whole_number(std::string_view text);

/// True for what stands for "no value" among numbers: nothing, or NA, N/A, #N/A, NaN or null in any case.
[[nodiscard]] bool is_missing_word(std::string_view text);

inline constexpr Key not_plain = -1;

/// The value of up to 18 digits with no sign and no leading zero, or else not_plain. Each value has
/// just one such spelling.
[[nodiscard]] inline Key plain_number(std::string_view text) {
  if (text.empty() || text.size() > 18 || (text.front() == '0' && text.size() > 1)) return not_plain;
  Key value = 0;
  for (const char byte : text) {
    if (!is_digit(byte)) return not_plain;
    value = value * 10 + (byte - '0');
  }
  return value;
}

}  // namespace clustcmp

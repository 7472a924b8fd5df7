#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// A number of any kind, with a decimal point or comma.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
[[nodiscard]] inline bool is_number(std::string_view text) { return parse_number(text).has_value(); }
/// Neither a number nor what stands for a missing one.
[[nodiscard]] inline bool is_word(std::string_view text) {
  return !is_number(text) && !is_missing_word(text);
}

/// The words that stand for no label: the usual ones, or those that a user gave.
class MissingWords {
 public:
  MissingWords() = default;
  explicit MissingWords(std::vector<std::string> words) : words_(std::move(words)), are_given_(true) {}

  [[nodiscard]] bool are_given() const { return are_given_; }
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  [[nodiscard]] bool has_number() const;
  /// The usual words count only as programs spell them, since Na and Null are names.
  [[nodiscard]] bool among_words(std::string_view text) const {
    if (are_given_) return std::ranges::find(words_, text) != words_.end();
    return text.size() <= 4 && !text.empty() && (text[0] == 'N' || text[0] == 'n' || text[0] == '#') &&
           is_usual(text);
  }
  /// An empty text is always missing there.
  [[nodiscard]] bool among_numbers(std::string_view text) const {
    return are_given_ ? text.empty() || among_words(text) : is_missing_word(text);
  }
  /// True if the text does not keep its side from being read by value.
  [[nodiscard]] bool is_whole_or_missing(std::string_view text) const {
    return parse_whole_number(text) || among_numbers(text);
  }

 private:
  [[nodiscard]] static bool is_usual(std::string_view text);

  std::vector<std::string> words_;
  bool are_given_ = false;
};

inline constexpr Key not_plain = -1;
/// Every plain_number is below this.
inline constexpr std::uint64_t plain_limit = 1'000'000'000'000'000'000;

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

/// As in 007, which is a name as much as a number.
[[nodiscard]] inline bool is_zero_padded(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

}  // namespace clustcmp

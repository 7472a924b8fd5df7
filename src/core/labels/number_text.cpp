#include "clustcmp/core/labels/number_text.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace clustcmp {
namespace {

/// Removes a leading sign, and returns true if it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

/// The exponent that is all of `text`: 0 if there is no text.
std::optional<std::int64_t> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  constexpr std::int64_t beyond_any_text = std::int64_t{1} << 48;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), beyond_any_text);
  return negative ? -exponent : exponent;
}

}  // namespace

std::optional<WholeNumber> parse_whole_number(std::string_view text) {
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  if (text.starts_with('.')) text.remove_prefix(1);
  const std::string_view fraction = take_digits(text);
  const std::optional<std::int64_t> exponent = parse_exponent(text);
  if (!exponent || (whole.empty() && fraction.empty())) return std::nullopt;

  const WholeNumber largest = negative ? WholeNumber{1} << 63 : WholeNumber{UINT64_MAX};
  WholeNumber value = 0;
  std::int64_t before_point = std::ssize(whole) + *exponent;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      const bool is_fraction = before_point-- <= 0;
      if (!is_fraction) value = value * 10 + (digit - '0');
      if (value > largest || (is_fraction && digit != '0')) return std::nullopt;
    }
  }
  for (; before_point > 0 && value != 0; --before_point) {
    if ((value *= 10) > largest) return std::nullopt;
  }
  return negative ? -value : value;
}

bool is_missing_word(std::string_view text) {
  constexpr std::array<std::string_view, 5> words{"NA", "N/A", "#N/A", "NaN", "null"};
  return text.empty() || std::ranges::any_of(words, [&](std::string_view word) {
           return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
         });
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string with_point;
  if (text.find(',') != std::string_view::npos) {
    std::ranges::replace(with_point = text, ',', '.');
    text = with_point;
  }
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  return failure == std::errc() ? value : std::strtod(std::string(text).c_str(), nullptr);
}

bool MissingWords::has_number() const { return std::ranges::any_of(words_, is_number); }

bool MissingWords::is_usual(std::string_view text) {
  constexpr std::array<std::string_view, 8> usual{"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"};
  return std::ranges::find(usual, text) != usual.end();
}

}  // namespace clustcmp

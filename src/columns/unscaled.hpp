#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>

namespace clustcmp {

/// A decimal without its point: an integer of up to 256 bits, in two's complement.
class Unscaled {
 public:
  explicit Unscaled(std::string_view bytes) : is_negative_(static_cast<std::int8_t>(bytes.back()) < 0) {
    words_.fill(is_negative_ ? UINT64_MAX : 0);
    std::memcpy(words_.data(), bytes.data(), bytes.size());
  }

  [[nodiscard]] std::optional<std::int64_t> narrow() const {
    const auto low = static_cast<std::int64_t>(words_[0]);
    const auto is_sign = [&](std::uint64_t word) { return word == (low < 0 ? UINT64_MAX : 0); };
    return std::all_of(words_.begin() + 1, words_.end(), is_sign) ? std::optional(low) : std::nullopt;
  }

  /// With no zeros at the end of a fraction, so that equal values of any scale are spelled alike.
  void spell(int scale, std::string& text) && {
    if (is_negative_) negate();
    std::string digits(has_digits() ? std::max(-scale, 0) : 0, '0');  // from the last one
    for (int place = 0; has_digits() || place <= std::max(scale, 0); ++place) {
      if (place == scale && !digits.empty()) digits += '.';
      const char digit = take_digit();
      if (digit != '0' || place >= scale || !digits.empty()) digits += digit;
    }
    if (is_negative_) digits += '-';
    text.append(digits.rbegin(), digits.rend());
  }

 private:
  [[nodiscard]] bool has_digits() const { return words_ != decltype(words_)(); }

  void negate() {
    bool carries = true;
    for (std::uint64_t& word : words_) {
      word = ~word + (carries ? 1 : 0);
      carries = carries && word == 0;
    }
  }

  char take_digit() {
    __uint128_t rest = 0;
    for (std::size_t word = words_.size(); word-- > 0;) {
      rest = rest << std::numeric_limits<std::uint64_t>::digits | words_[word];
      words_[word] = static_cast<std::uint64_t>(rest / 10);
      rest %= 10;
    }
    return static_cast<char>('0' + rest);
  }

  bool is_negative_;
  std::array<std::uint64_t, 4> words_{};
};

}  // namespace clustcmp

#include "io/array/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <locale>
#include <numeric>

namespace clustcmp {
namespace {

using Kind = ElementType::Kind;
using Bytes = ElementDecoder::Bytes;

template <class Value>
std::span<const Value> view_as(Bytes bytes) {
  return {reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

template <class To, class From, class Convert>
std::span<const To> convert_all(std::span<const From> values, Buffer<To>& into, Convert convert) {
  into.resize(values.size());
  std::ranges::transform(values, into.begin(), convert);
  return into;
}

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const float special = fraction == 0 ? INFINITY : NAN;
  const float size = exponent == 31  ? special
                     : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                     : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
  return bits >> 15 == 0 ? size : -size;
}

template <class Word, class Swap>
void swap_words(Bytes bytes, Buffer<std::byte>& into, Swap swap) {
  std::ranges::transform(view_as<Word>(bytes), reinterpret_cast<Word*>(into.data()), swap);
}

std::string_view unpadded(Kind kind, std::string_view stored) {
  if (kind == Kind::text_pointer) {
    const char* text = nullptr;
    std::memcpy(&text, stored.data(), sizeof text);
    return text == nullptr ? "" : text;
  }
  if (kind == Kind::null_ended_text) return stored.substr(0, stored.find('\0'));
  return stored.substr(0, stored.find_last_not_of(kind == Kind::space_padded_text ? ' ' : '\0') + 1);
}

}  // namespace

LabelType ElementType::label_type() const {
  if (is_text()) return LabelType::text;
  return kind == Kind::unsigned_integer && size == 8 ? LabelType::unsigned_integer
                                                     : LabelType::signed_integer;
}

Bytes ElementDecoder::in_own_order(Bytes bytes, std::size_t word) {
  if (!type_.swapped || word == 1) return bytes;
  swapped_.resize(bytes.size());
  if (word == 2)
    swap_words<std::uint16_t>(bytes, swapped_, [](auto bits) { return __builtin_bswap16(bits); });
  if (word == 4)
    swap_words<std::uint32_t>(bytes, swapped_, [](auto bits) { return __builtin_bswap32(bits); });
  if (word == 8)
    swap_words<std::uint64_t>(bytes, swapped_, [](auto bits) { return __builtin_bswap64(bits); });
  return swapped_;
}

template <class Visit>
auto ElementDecoder::visit_numbers(Bytes bytes, Visit visit) {
  bytes = in_own_order(bytes, type_.size);
  if (type_.kind == Kind::real) {
    if (type_.size == 2) return visit(convert_all(view_as<std::uint16_t>(bytes), halves_, from_half));
    if (type_.size == 4) return visit(view_as<float>(bytes));
    return type_.size == 8 ? visit(view_as<double>(bytes)) : visit(view_as<long double>(bytes));
  }
  const auto by_sign = [&]<class Signed>(Signed) {
    if (type_.kind == Kind::signed_integer) return visit(view_as<Signed>(bytes));
    return visit(view_as<std::make_unsigned_t<Signed>>(bytes));
  };
  if (type_.size == 1) return by_sign(std::int8_t{});
  if (type_.size == 2) return by_sign(std::int16_t{});
  return type_.size == 4 ? by_sign(std::int32_t{}) : by_sign(std::int64_t{});
}

template <class Number>
Keys ElementDecoder::integer_keys(std::span<const Number> numbers) {
  if constexpr (std::same_as<Number, std::int32_t> || std::same_as<Number, Key>) {
    return numbers;
  } else if constexpr (std::same_as<Number, std::uint64_t>) {
    return convert_all(numbers, keys_, [](Number number) { return unsigned_key(number); });
  } else if constexpr (std::same_as<Number, std::uint32_t>) {
    const bool all_fit =
        std::accumulate(numbers.begin(), numbers.end(), Number{0}, std::bit_or()) <= INT32_MAX;
    if (all_fit) return view_as<std::int32_t>(std::as_bytes(numbers));
    return convert_all(numbers, keys_, std::identity());
  } else {
    return convert_all(numbers, narrow_keys_, std::identity());
  }
}

template <class Number>
Keys ElementDecoder::real_keys(std::span<const Number> numbers) {
  keys_.resize(numbers.size());
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    const Number number = numbers[place];
    const bool fits = number >= Number{-0x1p63} && number < Number{0x1p63};
    const Key key = fits ? static_cast<Key>(number) : 0;
    keys_[place] = key;
    if (static_cast<Number>(key) == number) continue;
    if (!std::isnan(number)) {
      throw BadElement(place, fmt::format("{} is {}; store the values as integers or as text", number,
                                          fits ? "not a whole number" : "beyond the 64-bit integers"));
    }
    missing_.push_back(static_cast<std::uint32_t>(place));
  }
  return std::span<const Key>(keys_);
}

LabelRun ElementDecoder::keys(Bytes bytes) {
  missing_.clear();
  const Keys keys = visit_numbers(bytes, [&]<class Number>(std::span<const Number> numbers) {
    if constexpr (std::integral<Number>) {
      return integer_keys(numbers);
    } else {
      return real_keys(numbers);
    }
  });
  return {keys, missing_};
}

void ElementDecoder::reals(Bytes bytes, std::span<double> values) {
  visit_numbers(bytes, [&](auto numbers) { std::ranges::copy(numbers, values.begin()); });
}

void ElementDecoder::write_out_numbers(Bytes bytes) {
  constexpr std::size_t longest_number = 32;
  characters_.resize(bytes.size() / type_.size * longest_number);
  char* end = characters_.data();
  visit_numbers(bytes, [&](auto numbers) {
    for (const auto number : numbers) {
      char* begin = end;
      if (!std::isnan(number)) end = fmt::format_to(begin, "{}", number);
      texts_.emplace_back(begin, end);
    }
  });
}

void ElementDecoder::convert_utf32(Bytes bytes) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::span<const char32_t> units = view_as<char32_t>(in_own_order(bytes, sizeof(char32_t)));
  const std::size_t width = type_.size / sizeof(char32_t);
  characters_.resize(bytes.size());
  auto* end = reinterpret_cast<char8_t*>(characters_.data());
  for (std::size_t first = 0; first < units.size(); first += width) {
    const std::u32string_view padded(&units[first], width);
    const char32_t* last = padded.data() + (padded.find_last_not_of(U'\0') + 1);
    std::mbstate_t state{};
    const char32_t* reached = nullptr;
    char8_t* begin = end;
    utf8.out(state, padded.data(), last, reached, begin, begin + type_.size, end);
    if (reached != last) throw BadElement(texts_.size(), "the text is not valid Unicode");
    texts_.emplace_back(reinterpret_cast<const char*>(begin), end - begin);
  }
}

std::span<const std::string_view> ElementDecoder::texts(Bytes bytes) {
  texts_.clear();
  if (!type_.is_text()) {
    write_out_numbers(bytes);
  } else if (type_.kind == Kind::utf32_text) {
    convert_utf32(bytes);
  } else {
    const std::span<const char> stored = view_as<char>(bytes);
    for (std::size_t first = 0; first < stored.size(); first += type_.size) {
      texts_.push_back(unpadded(type_.kind, {&stored[first], type_.size}));
    }
  }
  return texts_;
}

}  // namespace clustcmp

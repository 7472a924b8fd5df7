#include "columns/elements.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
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

/// IEEE binary16: a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction.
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

std::optional<ElementType> numpy_element(std::string_view name) {
  const bool swapped = name.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  name.remove_prefix(std::min(name.find_first_not_of("<>|="), name.size()));
  std::uint32_t count = 0;
  if (name.empty() || std::from_chars(name.begin() + 1, name.end(), count).ptr != name.end() || count == 0)
    return std::nullopt;
  const std::size_t size = count;
  const bool is_word = std::has_single_bit(size) && size <= 8;
  if (name[0] == 'i' && is_word) return {{Kind::signed_integer, size, swapped}};
  if ((name[0] == 'u' && is_word) || name == "b1") return {{Kind::unsigned_integer, size, swapped}};
  if (name[0] == 'f' && is_word && size > 1) return {{Kind::real, size, swapped}};
  if (name[0] == 'S') return {{Kind::null_padded_text, size}};
  if (name[0] == 'U') return {{Kind::utf32_text, size * sizeof(char32_t), swapped}};
  return std::nullopt;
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

Values ElementDecoder::numbers(Bytes bytes) {
  if (type_.kind == Kind::real && type_.size == 2) {
    halves_.resize(bytes.size() / 2);
    std::ranges::transform(view_as<std::uint16_t>(bytes), halves_.begin(), from_half);
    return std::span<const float>(halves_);
  }
  if (type_.kind == Kind::real) {
    if (type_.size == 4) return view_as<float>(bytes);
    return type_.size == 8 ? Values(view_as<double>(bytes)) : view_as<long double>(bytes);
  }
  const auto by_sign = [&]<class Signed>(Signed) -> Values {
    if (type_.kind == Kind::signed_integer) return view_as<Signed>(bytes);
    return view_as<std::make_unsigned_t<Signed>>(bytes);
  };
  if (type_.size == 1) return by_sign(std::int8_t{});
  if (type_.size == 2) return by_sign(std::int16_t{});
  return type_.size == 4 ? by_sign(std::int32_t{}) : by_sign(std::int64_t{});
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
    if (std::reduce(padded.data(), last, char32_t{}, std::bit_or()) < 0x80) {
      end = std::copy(padded.data(), last, begin);  // several times faster for ASCII
    } else if (utf8.out(state, padded.data(), last, reached, begin, begin + type_.size, end) !=
               std::codecvt_base::ok) {
      throw BadValue{texts_.size(), "the text is not valid Unicode"};
    }
    texts_.emplace_back(reinterpret_cast<const char*>(begin), end - begin);
  }
}

Values ElementDecoder::decode(Bytes bytes) {
  if (!type_.is_text()) return numbers(in_own_order(bytes, type_.size));
  if (type_.kind == Kind::text_view) return view_as<std::string_view>(bytes);
  texts_.clear();
  if (type_.kind == Kind::utf32_text) {
    convert_utf32(bytes);
  } else {
    const std::span<const char> stored = view_as<char>(bytes);
    for (std::size_t first = 0; first < stored.size(); first += type_.size) {
      texts_.push_back(unpadded(type_.kind, {&stored[first], type_.size}));
    }
  }
  return Texts(texts_);
}

}  // namespace clustcmp

#include "formats/zarr/fill_value.hpp"

#include <algorithm>
#include <bit>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>
#include <cmath>
#include <locale>

#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp::zarr {
namespace {

using ElementKind = ElementType::Kind;

/// As IEEE binary16. Only whole numbers and NaN can be labels, so any other value may become infinity, which
/// is refused too.
std::uint64_t half_bits(double value) {
  constexpr std::uint64_t infinity = 0x7c00;
  constexpr std::uint64_t not_a_number = 0x7e00;
  constexpr double largest = 65504;
  if (std::isnan(value)) return not_a_number;
  if (value == 0) return 0;
  if (std::abs(value) > largest || value != std::trunc(value)) return infinity;
  const int exponent = std::ilogb(value);
  const auto significand = static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), 10 - exponent)));
  return (value < 0 ? 1 << 15 : 0) + ((exponent + 14) << 10) + significand;
}

std::optional<std::uint64_t> real_bits(const Json& value, std::size_t size) {
  const std::string text = text_of(value);
  const char* end = text.data() + text.size();
  if (std::uint64_t bits = 0; text.starts_with("0x"))
    return std::from_chars(text.data() + 2, end, bits, 16).ptr == end ? std::optional(bits) : std::nullopt;
  double number = 0;
  if (std::from_chars(text.data(), end, number).ptr != end) return std::nullopt;
  if (size == sizeof(double)) return std::bit_cast<std::uint64_t>(number);
  return size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(number)) : half_bits(number);
}

std::optional<std::uint64_t> integer_bits(const Json& value, ElementType type) {
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  const auto number = parse_whole_number(text_of(value));
  const WholeNumber count = WholeNumber{1} << (8 * type.size);
  const WholeNumber lowest = type.kind == ElementKind::signed_integer ? -count / 2 : 0;
  if (!number || *number < lowest || *number >= lowest + count) return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

void append_word(std::string& bytes, std::uint64_t bits, std::size_t size, bool swapped) {
  const bool is_little = (std::endian::native == std::endian::little) != swapped;
  for (std::size_t place = 0; place < size; ++place)
    bytes += static_cast<char>(bits >> 8 * (is_little ? place : size - 1 - place));
}

std::optional<std::string> from_base64(std::string text) {
  namespace iterators = boost::archive::iterators;
  using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const std::size_t digits = text.find_last_not_of('=') + 1;
  if (text.size() % 4 != 0) return std::nullopt;
  try {
    return std::string(Bytes(text.data()), Bytes(text.data() + text.size())).substr(0, digits * 6 / 8);
  } catch (const iterators::dataflow_exception&) {
    return std::nullopt;
  }
}

/// The JSON parser has seen to it that the text is UTF-8.
std::string as_utf32(const std::string& text, bool swapped) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string from(text.begin(), text.end());
  std::u32string units(text.size(), 0);
  std::mbstate_t state{};
  const char8_t* reached = nullptr;
  char32_t* end = nullptr;
  utf8.in(state, from.data(), from.data() + from.size(), reached, units.data(), units.data() + units.size(),
          end);
  std::string bytes;
  for (const char32_t unit : std::span(units.data(), end)) append_word(bytes, unit, sizeof unit, swapped);
  return bytes;
}

std::optional<std::string> text_fill(const Json& value, ElementType type, bool is_base64) {
  // Zarr 2's writers give 0 for text that has no fill value.
  std::optional<std::string> bytes = value.is_string() ? value.get<std::string>() : "";
  if (type.kind == ElementKind::utf32_text) bytes = as_utf32(*bytes, type.swapped);
  if (is_base64) bytes = from_base64(*bytes);
  if (!bytes || type.kind == ElementKind::text_view) return bytes;
  if (bytes->size() > type.size) return std::nullopt;
  bytes->resize(type.size);
  return bytes;
}

}  // namespace

std::optional<std::string> stored_fill(const Json& value, ElementType type, bool is_base64) {
  if (type.is_text()) return text_fill(value, type, is_base64);
  if (value.is_null()) return std::string(type.size, '\0');
  const auto bits = type.kind == ElementKind::real ? real_bits(value, type.size) : integer_bits(value, type);
  if (!bits) return std::nullopt;
  std::string bytes;
  append_word(bytes, *bits, type.size, type.swapped);
  return bytes;
}

}  // namespace clustcmp::zarr

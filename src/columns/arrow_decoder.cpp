#include "columns/arrow_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <climits>
#include <cstring>
#include <limits>
#include <utility>

#include "columns/elements.hpp"
#include "columns/unscaled.hpp"

namespace clustcmp {
namespace {

using Kind = ElementType::Kind;

// A slot is a place in an array's buffers: its offset plus an item's number.

template <class T>
const T* buffer(const ArrowArray& array, std::size_t number) {
  return static_cast<const T*>(array.buffers[number]);
}

std::uint8_t bit(const std::uint8_t* bits, std::size_t slot) { return bits[slot / 8] >> (slot % 8) & 1; }

bool has_nulls(const ArrowArray& array) {
  return array.null_count != 0 && array.n_buffers > 0 && array.buffers[0] != nullptr;
}

bool is_null(const ArrowArray& array, std::size_t slot) {
  return has_nulls(array) && bit(buffer<std::uint8_t>(array, 0), slot) == 0;
}

template <class Offset>
std::string_view text_between_offsets(const ArrowArray& array, std::size_t slot) {
  const Offset* ends = buffer<Offset>(array, 1) + slot;
  if (ends[0] == ends[1]) return "";  // the buffer may be null
  return {buffer<char>(array, 2) + ends[0], static_cast<std::size_t>(ends[1] - ends[0])};
}

std::string_view viewed_text(const ArrowArray& array, std::size_t slot) {
  // A short text lies in its view, in place of the last three fields.
  struct View {
    std::uint32_t length, prefix, buffer, offset;
  };
  const View& view = buffer<View>(array, 1)[slot];
  const bool is_inline = view.length <= sizeof view - sizeof view.length;
  return {is_inline ? reinterpret_cast<const char*>(&view) + sizeof view.length
                    : buffer<char>(array, 2 + view.buffer) + view.offset,
          view.length};
}

using Decode = ArrowDecoder::Decode;

template <class TextOf>
auto decode_texts(TextOf text_of) {
  return [text_of, texts = std::vector<std::string_view>()](const ArrowArray& array, Range slots) mutable {
    texts.resize(slots.size());
    // The view of a null may point anywhere.
    for (std::size_t slot = slots.begin; slot < slots.end; ++slot)
      texts[slot - slots.begin] = is_null(array, slot) ? std::string_view() : text_of(array, slot);
    return Values(Texts(texts));
  };
}

template <std::string_view (*text_of)(const ArrowArray&, std::size_t)>
Decode decode_texts() {
  return decode_texts([](const ArrowArray& array, std::size_t slot) { return text_of(array, slot); });
}

std::string_view fixed_bytes(const ArrowArray& array, std::size_t slot, std::size_t width) {
  return width == 0 ? "" : std::string_view(buffer<char>(array, 1) + slot * width, width);
}

/// Decodes values of `width` bytes as the text that `spell(bytes, text)` appends.
template <class Spell>
Decode decode_spelled(std::size_t width, Spell spell) {
  return [=, characters = std::string(), ends = std::vector<std::size_t>(),
          texts = std::vector<std::string_view>()](const ArrowArray& array, Range slots) mutable {
    characters.clear();
    ends.assign(1, 0);
    for (std::size_t slot = slots.begin; slot < slots.end; ++slot) {
      if (!is_null(array, slot)) spell(fixed_bytes(array, slot, width), characters);
      ends.push_back(characters.size());
    }
    texts.resize(slots.size());
    for (std::size_t place = 0; place < texts.size(); ++place)
      texts[place] = {characters.data() + ends[place], ends[place + 1] - ends[place]};
    return Texts(texts);
  };
}

constexpr std::size_t uuid_bytes = 16;

void spell_uuid(std::string_view bytes, std::string& text) {
  constexpr std::string_view digits = "0123456789abcdef";
  constexpr std::array<std::uint8_t, uuid_bytes> places{0,  2,  4,  6,  9,  11, 14, 16,
                                                        19, 21, 24, 26, 28, 30, 32, 34};
  const std::size_t start = text.size();
  text.append(places.back() + 2, '-');
  for (std::size_t byte = 0; byte < uuid_bytes; ++byte) {
    const auto value = static_cast<std::uint8_t>(bytes[byte]);
    text[start + places[byte]] = digits[value / digits.size()];
    text[start + places[byte] + 1] = digits[value % digits.size()];
  }
}

void spell_date(std::string_view bytes, std::string& text) {
  std::int32_t days = 0;
  std::memcpy(&days, bytes.data(), sizeof days);
  // Beyond the calendar's years, as with the infinity of databases, dates must still stay apart.
  constexpr std::int32_t most_days = 10'000'000;
  if (days < -most_days || days > most_days) {
    text += fmt::format("day {}", days);
    return;
  }
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  fmt::format_to(std::back_inserter(text), "{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                 unsigned{date.day()});
}

/// Metadata is a count of pairs, and then each key and value after its length.
bool is_uuid(const char* metadata) {
  const auto number = [&] {
    std::int32_t value = 0;
    std::memcpy(&value, std::exchange(metadata, metadata + sizeof value), sizeof value);
    return static_cast<std::size_t>(value);
  };
  const auto text = [&] {
    const std::size_t size = number();
    return std::string_view(std::exchange(metadata, metadata + size), size);
  };
  for (std::size_t pairs = metadata == nullptr ? 0 : number(); pairs > 0; --pairs) {
    const std::string_view key = text();
    if (text() == "arrow.uuid" && key == "ARROW:extension:name") return true;
  }
  return false;
}

constexpr int int64_digits = std::numeric_limits<std::int64_t>::digits10;

Decode decode_decimals(std::size_t width, int scale) {
  Decode spelled = decode_spelled(
      width, [scale](std::string_view bytes, std::string& text) { Unscaled(bytes).spell(scale, text); });
  if (scale < 0 || scale > int64_digits) return spelled;
  std::int64_t unit = 1;
  for (int place = 0; place < scale; ++place) unit *= 10;
  return [=, numbers = Buffer<std::int64_t>()](const ArrowArray& array, Range slots) mutable -> Values {
    numbers.resize(slots.size());
    for (std::size_t slot = slots.begin; slot < slots.end; ++slot) {
      const auto number = is_null(array, slot) ? 0 : Unscaled(fixed_bytes(array, slot, width)).narrow();
      if (!number || *number % unit != 0) return spelled(array, slots);
      numbers[slot - slots.begin] = *number / unit;
    }
    return std::span<const std::int64_t>(numbers);
  };
}

/// The type null has no bitmap, and NaN is missing without one.
Decode decode_nulls() {
  return [values = std::vector<float>()](const ArrowArray& /*array*/, Range slots) mutable {
    values.resize(slots.size(), std::numeric_limits<float>::quiet_NaN());
    return std::span<const float>(values);
  };
}

Decode decode_booleans() {
  return [values = Buffer<std::uint8_t>()](const ArrowArray& array, Range slots) mutable {
    values.resize(slots.size());
    for (std::size_t place = 0; place < values.size(); ++place)
      values[place] = bit(buffer<std::uint8_t>(array, 1), slots.begin + place);
    return std::span<const std::uint8_t>(values);
  };
}

Decode decode_numbers(ElementType type) {
  return [size = type.size, decoder = ElementDecoder(type)](const ArrowArray& array, Range slots) mutable {
    return decoder.decode({buffer<std::byte>(array, 1) + slots.begin * size, slots.size() * size});
  };
}

/// Reads the numbers of a format such as d:38,2 over their defaults.
template <std::size_t count>
std::array<int, count> parameters(std::string_view format, std::array<int, count> numbers) {
  const char* const end = format.data() + format.size();
  const char* separator = format.data() + 1;
  for (int& number : numbers) {
    if (separator != end) separator = std::from_chars(separator + 1, end, number).ptr;
  }
  return numbers;
}

}  // namespace

std::optional<ArrowDecoder> ArrowDecoder::of(std::string_view format, const char* metadata) {
  // A space is no padding in binary values, so those are exact.
  const LabelType texts = format.ends_with('u') || format == "U" ? LabelType::text : LabelType::exact_text;
  if (format == "u" || format == "z")
    return ArrowDecoder(texts, decode_texts<text_between_offsets<std::int32_t>>());
  if (format == "U" || format == "Z")
    return ArrowDecoder(texts, decode_texts<text_between_offsets<std::int64_t>>());
  if (format == "vu" || format == "vz") return ArrowDecoder(texts, decode_texts<viewed_text>());
  if (format.starts_with("w:")) {
    const std::size_t width = parameters<1>(format, {})[0];
    if (width == uuid_bytes && is_uuid(metadata))
      return ArrowDecoder(texts, decode_spelled(width, spell_uuid));
    return ArrowDecoder(texts, decode_texts([width](const ArrowArray& array, std::size_t slot) {
                          return fixed_bytes(array, slot, width);
                        }));
  }
  if (format.starts_with("d:")) {
    constexpr int usual_bits = 128;
    constexpr int most_digits = 76;
    const auto [precision, scale, bits] = parameters<3>(format, {0, 0, usual_bits});
    if (scale < -most_digits || scale > most_digits) return std::nullopt;
    return ArrowDecoder(scale == 0 && precision <= int64_digits ? LabelType::signed_integer : LabelType::text,
                        decode_decimals(bits / CHAR_BIT, scale));
  }
  if (format == "n") return ArrowDecoder(LabelType::signed_integer, decode_nulls());
  if (format == "b") return ArrowDecoder(LabelType::signed_integer, decode_booleans());
  if (format == "tdD") return ArrowDecoder(LabelType::text, decode_spelled(sizeof(std::int32_t), spell_date));
  if (is_arrow_time(format)) format = format == "tts" || format == "ttm" ? "i" : "l";
  // Each kind's format letters, for types of 1, 2, 4 and 8 bytes.
  for (const auto& [kind, letters] : {std::pair<Kind, std::string_view>{Kind::signed_integer, "csil"},
                                      {Kind::unsigned_integer, "CSIL"},
                                      {Kind::real, " efg"}}) {
    const std::size_t place = letters.find(format);
    if (format.size() != 1 || place == std::string_view::npos) continue;
    const ElementType type{kind, std::size_t{1} << place};
    return ArrowDecoder(type.label_type(), decode_numbers(type));
  }
  return std::nullopt;
}

Piece ArrowDecoder::decode(const ArrowArray& array, Range items) {
  const Range slots{array.offset + items.begin, array.offset + items.end};
  nulls_.resize(has_nulls(array) ? slots.size() : 0);
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < nulls_.size(); ++place) {
    nulls_[count] = place;
    count += is_null(array, slots.begin + place) ? 1 : 0;
  }
  return {values_(array, slots), std::span(nulls_).first(count)};
}

}  // namespace clustcmp

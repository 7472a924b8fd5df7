#include "columns/key_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "clustcmp/core/labels/number_text.hpp"
#include "columns/coded_column.hpp"

namespace clustcmp {

LabelRun KeyReader::read(const Box& box) {
  const std::size_t count = box.size();
  std::optional<Keys> stored;
  std::size_t done = 0;
  missing_.clear();
  if (!coder_.keeps_keys()) categories_ = nullptr;
  reader_->read(box, [&](const Piece& piece) {
    listed_missing_ = piece.missing;
    found_missing_.clear();
    if (piece.size() == count && piece.categories == nullptr) stored = as_stored(piece.values);
    if (!stored) {
      keys_.resize(count);
      const std::span<Key> keys = std::span(keys_).subspan(done, piece.size());
      const auto add_values = [&]<class Value>(std::span<const Value> values) {
        if constexpr (std::integral<Value>) {
          if (piece.categories != nullptr) return add_codes(values, piece, keys);
        }
        add(values, keys);
      };
      std::visit(add_values, piece.values);
    }
    const std::size_t before = missing_.size();
    std::ranges::set_union(listed_missing_, found_missing_, std::back_inserter(missing_));
    for (std::uint32_t& place : std::span(missing_).subspan(before)) place += done;
    done += piece.size();
  });
  return {stored.value_or(std::span<const Key>(keys_)), missing_};
}

/// Integers that are their own keys are counted where they lie, or else in 32 bits if they fit.
std::optional<Keys> KeyReader::as_stored(const Values& values) {
  if (coder_.type() == LabelType::unsigned_integer) return std::nullopt;
  const auto keys_of = [&]<class Value>(std::span<const Value> numbers) -> std::optional<Keys> {
    if constexpr (std::integral<Value>) {
      const auto all_bits = [&] {
        return std::reduce(numbers.begin(), numbers.end(), Value{}, std::bit_or());
      };
      if (is_text(coder_.type()) && static_cast<std::uint64_t>(Key(all_bits())) >= plain_limit) return {};
      if constexpr (std::constructible_from<Keys, std::span<const Value>>) {
        return numbers;
      } else if constexpr (sizeof(Value) < sizeof(std::int32_t)) {
        narrow_keys_.resize(numbers.size());
        std::ranges::copy(numbers, narrow_keys_.begin());
        return std::span<const std::int32_t>(narrow_keys_);
      } else if (sizeof(Value) == sizeof(std::int32_t) && all_bits() <= INT32_MAX) {
        return std::span(reinterpret_cast<const std::int32_t*>(numbers.data()), numbers.size());
      }
    }
    return std::nullopt;
  };
  return std::visit(keys_of, values);
}

void KeyReader::add(Texts texts, std::span<Key> keys) {
  if (is_text(coder_.type())) return coder_.encode(texts, keys);
  // Only the names of categories that are whole numbers come here.
  for (std::size_t place = 0; place < texts.size(); ++place)
    keys[place] = static_cast<Key>(parse_whole_number(texts[place]).value_or(0) - coder_.offset());
}

template <class Number>
void KeyReader::add(std::span<const Number> numbers, std::span<Key> keys) {
  if constexpr (std::floating_point<Number>) {
    add_reals(numbers, keys);
  } else {
    const std::uint64_t shift = coder_.offset();
    std::ranges::transform(numbers, keys.begin(), [shift](Number number) {
      return static_cast<Key>(static_cast<std::uint64_t>(Key(number)) ^ shift);
    });
  }
  if (is_text(coder_.type())) spell_for_text(keys, std::same_as<Number, std::uint64_t>);
}

template <class Real>
void KeyReader::add_reals(std::span<const Real> numbers, std::span<Key> keys) {
  for (std::uint32_t place = 0; place < numbers.size(); ++place) {
    const Real number = numbers[place];
    const bool fits = number >= Real{-0x1p63} && number < Real{0x1p63};
    keys[place] = fits ? static_cast<Key>(number) : 0;
    if (static_cast<Real>(keys[place]) == number) continue;
    if (std::isnan(number)) {
      found_missing_.push_back(place);
    } else if (!std::ranges::binary_search(listed_missing_, place)) {
      throw BadValue{place,
                     fmt::format("{} is {}; store the values as integers or as text", number,
                                 fits ? "not a whole number" : "beyond the 64-bit integers"),
                     fmt::to_string(number)};
    }
  }
}

/// Beside text, a number that is not its own key goes by its digits.
void KeyReader::spell_for_text(std::span<Key> keys, bool is_unsigned) {
  if (static_cast<std::uint64_t>(std::reduce(keys.begin(), keys.end(), Key{}, std::bit_or())) < plain_limit)
    return;
  for (Key& key : keys) {
    const auto bits = static_cast<std::uint64_t>(key);
    if (bits < plain_limit) continue;
    const fmt::format_int digits = is_unsigned ? fmt::format_int(bits) : fmt::format_int(key);
    key = coder_.key_of({digits.data(), digits.size()});
  }
}

template <class Code>
void KeyReader::add_codes(std::span<const Code> codes, const Piece& piece, std::span<Key> keys) {
  const std::vector<std::string_view>& names = *piece.categories;
  if (categories_ != &names || edition_ != piece.edition) {
    categories_ = &names;
    edition_ = piece.edition;
    coded_items_ = 0;
    category_keys_.clear();
  }
  // A small slice of a column carries all its categories, and must not pay for them.
  coded_items_ += codes.size();
  if (category_keys_.empty() && coded_items_ >= names.size()) {
    category_keys_.resize(names.size());
    add(Texts(names), category_keys_);
  }
  if (!category_keys_.empty()) {
    const auto look_up = [&](std::size_t place, std::size_t code) { keys[place] = category_keys_[code]; };
    return for_each_code(codes, names, listed_missing_, look_up, found_missing_);
  }
  std::vector<std::string_view> texts(codes.size());
  const auto name = [&](std::size_t place, std::size_t code) { texts[place] = names[code]; };
  for_each_code(codes, names, listed_missing_, name, found_missing_);
  add(Texts(texts), keys);
}

}  // namespace clustcmp

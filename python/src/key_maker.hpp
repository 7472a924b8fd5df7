#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/label_coder.hpp"

namespace clustcmp::python {

/// Room for the keys of some items. Where `missing` is set, neither the label nor the key means anything.
struct KeyRun {
  std::span<Key> keys;
  std::span<std::uint8_t> missing;

  [[nodiscard]] std::size_t size() const { return keys.size(); }
  [[nodiscard]] KeyRun part(std::size_t first, std::size_t count) const {
    return {keys.subspan(first, count), missing.subspan(first, count)};
  }
};

[[nodiscard]] inline bool is_whole_int64(double value) {
  return value >= -0x1p63 && value < 0x1p63 && static_cast<double>(static_cast<Key>(value)) == value;
}

/// A float that cannot be a label.
class NotWholeNumber : public Error {
 public:
  using Error::Error;
};

/// Turns one side's labels into keys of one type. Threads may share it.
class KeyMaker {
 public:
  /// `side` names the labels in messages, and must outlive this.
  KeyMaker(std::string_view side, LabelType type) : side_(side), coder_(type) {}

  [[nodiscard]] const LabelCoder& coder() const { return coder_; }

  /// Fills `run` from values[0], values[stride], ...; NaN is missing.
  template <class Number>
  void from_numbers(const Number* values, std::ptrdiff_t stride, KeyRun run) const;

  /// Fills `run` from a text per item, and may reorder `texts`.
  void from_texts(std::span<std::string_view> texts, KeyRun run);

 private:
  [[nodiscard]] Key key_of(WholeNumber label) const {
    const bool is_unsigned = coder_.type() == LabelType::unsigned_integer;
    const WholeNumber key = is_unsigned ? label - unsigned_key_offset : label;
    if (is_text(coder_.type()) || key != static_cast<Key>(key)) refuse(label);
    return static_cast<Key>(key);
  }
  [[nodiscard]] Key whole_number(double label) const {
    if (!is_whole_int64(label)) refuse(label);
    return static_cast<Key>(label);
  }
  [[noreturn]] void refuse(WholeNumber label) const;
  [[noreturn]] void refuse(double label) const;

  std::string_view side_;
  LabelCoder coder_;
};

template <class Number>
void KeyMaker::from_numbers(const Number* values, std::ptrdiff_t stride, KeyRun run) const {
  const std::ptrdiff_t count = std::ssize(run.keys);
  if constexpr (std::is_integral_v<Number> && !std::is_same_v<Number, std::uint64_t>) {
    if (coder_.type() == LabelType::signed_integer) {
      for (std::ptrdiff_t i = 0; i < count; ++i) run.keys[i] = Key{values[i * stride]};
      return;
    }
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (run.missing[i] != 0) continue;
    const Number value = values[i * stride];
    if constexpr (std::is_integral_v<Number>) {
      run.keys[i] = key_of(value);
    } else if (std::isnan(value)) {
      run.missing[i] = 1;
    } else {
      run.keys[i] = key_of(whole_number(value));
    }
  }
}

}  // namespace clustcmp::python

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

struct SampledValue {
  std::uint64_t row = 0;
  std::string_view text;
};

/// What a sample shows of a column. Whatever a result rests on is checked on the whole column later.
struct Profile {
  std::size_t values = 0;
  std::size_t empty = 0;
  std::size_t distinct = 0;
  std::size_t mean_bytes = 0;
  std::optional<std::string> repeat;  // a value that occurs twice
  bool numeric = true;                // it holds numbers and missing values alone
  bool plain = true;                  // each is a plain_number
  bool fractional = false;            // it is numeric, and not all whole
  bool merges_by_value = false;       // it spells one number in two ways
  bool has_digit_in_each = true;
  std::optional<Key> numbers_from;  // 0 or 1, if it only numbers the lines

  [[nodiscard]] bool mostly_empty() const { return 2 * empty > values; }
  [[nodiscard]] bool all_differ() const { return !repeat && !mostly_empty(); }
  /// As ids with a few repeats.
  [[nodiscard]] bool most_differ() const { return 4 * distinct >= 3 * values; }
};

[[nodiscard]] Profile profile_of(std::span<const SampledValue> sample);

}  // namespace clustcmp

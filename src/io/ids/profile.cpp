#include "io/ids/profile.hpp"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "clustcmp/core/labels/number_text.hpp"
#include "io/text/head.hpp"

namespace clustcmp {
namespace {

std::optional<Key> numbering_start(std::span<const SampledValue> sample) {
  for (const Key start : {0, 1}) {
    const auto numbers_its_row = [&](const SampledValue& value) {
      return parse_whole_number(value.text) == WholeNumber{value.row} + start;
    };
    if (!sample.empty() && std::ranges::all_of(sample, numbers_its_row)) return start;
  }
  return std::nullopt;
}

}  // namespace

Profile profile_of(std::span<const SampledValue> sample) {
  Profile profile{.values = sample.size(), .numbers_from = numbering_start(sample)};
  std::unordered_set<std::string_view> seen(sample.size());
  std::vector<WholeNumber> numbers;
  std::size_t bytes = 0;
  for (const auto& [row, text] : sample) {
    bytes += text.size();
    profile.empty += text.empty() ? 1 : 0;
    if (!seen.insert(text).second) {
      if (!profile.repeat) profile.repeat = text;
      continue;
    }
    profile.has_digit_in_each = profile.has_digit_in_each && std::ranges::any_of(text, is_digit);
    profile.plain = profile.plain && plain_number(text) != not_plain;
    if (!profile.numeric || is_missing_word(text)) continue;
    const std::optional<WholeNumber> whole = parse_whole_number(text);
    if (whole) numbers.push_back(*whole);
    profile.numeric = whole || is_number(text);
    profile.fractional =
        profile.numeric && (profile.fractional || (!whole && !std::ranges::all_of(text, is_digit)));
  }
  std::ranges::sort(numbers);
  profile.merges_by_value = std::ranges::adjacent_find(numbers) != numbers.end();
  profile.distinct = seen.size();
  profile.mean_bytes = bytes / std::max<std::size_t>(sample.size(), 1) + 1;
  return profile;
}

}  // namespace clustcmp

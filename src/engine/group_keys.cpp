#include "engine/group_keys.hpp"

#include <cstring>

// A key's upper half is its group, or 0 for none. Its lower half is the label, or a fate below any label.

namespace clustcmp {
namespace {

constexpr int half_bits = 32;
constexpr std::uint64_t half_mask = UINT32_MAX;
/// Keys within this of 0 fit a half.
constexpr std::uint64_t reach = std::uint64_t{1} << 29;

std::uint64_t shift_for(const KeyedColumn& column) {
  return reach + static_cast<std::uint64_t>(column.coder().offset());
}

std::string_view bytes_of(const GroupKeys::Parts& parts) {
  return {reinterpret_cast<const char*>(&parts), sizeof parts};
}

}  // namespace

GroupKeys::GroupKeys(Items& items)
    : absent_(items.marks.absent),
      group_shift_(shift_for(*items.extra(extra::groups))),
      reference_shift_(shift_for(items.reference())) {}

Key GroupKeys::combine(const Parts& parts) {
  const bool has_group = parts.group != absent_;
  const bool is_compared = static_cast<Fate>(parts.fate) == Fate::compared;
  const std::uint64_t group = has_group ? parts.group + group_shift_ : 0;
  const std::uint64_t label = is_compared ? parts.reference + reference_shift_ : 0;
  if ((group | label) < 2 * reach)
    return static_cast<Key>((has_group ? group + 1 : 0) << half_bits |
                            (is_compared ? label + fates : parts.fate));
  const std::string_view bytes = bytes_of(parts);
  TextIndex::Number number = 0;
  others_.insert({&bytes, 1}, {&number, 1});
  return -1 - Key{number};
}

GroupKeys::Parts GroupKeys::split(Key key) {
  Parts parts{absent_, absent_, 0};
  if (key < 0) {
    std::memcpy(&parts, others_.text_while_inserting(-1 - key).data(), sizeof parts);
    return parts;
  }
  const std::uint64_t group = static_cast<std::uint64_t>(key) >> half_bits;
  const std::uint64_t label = key & half_mask;
  if (group > 0) parts.group = static_cast<Key>(group - 1 - group_shift_);
  if (label < fates) {
    parts.fate = static_cast<Key>(label);
  } else {
    parts.reference = static_cast<Key>(label - fates - reference_shift_);
  }
  return parts;
}

void GroupKeys::combine(const LabelRun& groups, const Keys& reference, Buffer<Key>& keys) {
  keys.resize(size(reference));
  const auto combine_all = [&, group_shift = group_shift_, label_shift = reference_shift_, out = keys.data()](
                               auto group_keys, auto labels) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::uint64_t group = Key{group_keys[i]} + group_shift;
      const std::uint64_t label = Key{labels[i]} + label_shift;
      out[i] = static_cast<Key>((group + 1) << half_bits | (label + fates));
      bits |= group | label;
    }
    if (bits >= 2 * reach) combine_wide(group_keys, labels, keys);
    for (const std::uint32_t place : groups.missing) out[place] = combine({absent_, labels[place], 0});
  };
  std::visit(combine_all, groups.keys, reference);
}

/// The look-ups of a block go together, and a run of equal items needs only one.
void GroupKeys::combine_wide(auto groups, auto labels, Buffer<Key>& keys) {
  std::vector<Parts> wide;
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    if (((Key{groups[i]} + group_shift_) | (Key{labels[i]} + reference_shift_)) < 2 * reach) continue;
    if (groups[i] == absent_) {
      keys[i] = combine({absent_, labels[i], 0});
      continue;
    }
    if (wide.empty() || wide.back().group != groups[i] || wide.back().reference != labels[i])
      wide.push_back({groups[i], labels[i], 0});
    keys[i] = std::ssize(wide) - 1;
    places.push_back(i);
  }
  std::vector<std::string_view> texts(wide.size());
  std::ranges::transform(wide, texts.begin(), bytes_of);
  std::vector<TextIndex::Number> numbers(texts.size());
  others_.insert(texts, numbers);
  for (const std::uint32_t place : places) keys[place] = -1 - Key{numbers[keys[place]]};
}

void GroupKeys::leave_out(std::span<const std::uint32_t> places, Fate fate, Buffer<Key>& keys) {
  std::optional<Key> before;
  Key after = 0;
  for (const std::uint32_t place : places) {
    if (before != keys[place])
      after = combine({split(before.emplace(keys[place])).group, absent_, static_cast<Key>(fate)});
    keys[place] = after;
  }
}

}  // namespace clustcmp

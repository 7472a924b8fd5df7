#include "engine/join/match.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clustcmp {
namespace {

std::size_t records_in(std::span<const Partitions::Chunk> runs, std::size_t width) {
  std::size_t words = 0;
  for (const std::span<const Word> run : runs) words += run.size();
  return words / width;
}

}  // namespace

void Matcher::note_unmatched(std::size_t side, const Word* record, std::size_t width) {
  findings_.unmatched[side].add(*record, sides_[side].counts != nullptr ? record[width - 1] : 1);
  if (sides_[side].keeps_one_sided) one_sided_.emplace_back(side, record);
}

void Matcher::add_one_sided(std::size_t place, std::size_t side, const Word* record) {
  const std::size_t room = keys_.size() / columns_.size();
  Key* key = &keys_[place];
  for (const std::size_t own : {0, 1}) {
    for (std::size_t column = 0; column < sides_[own].columns(); ++column) {
      const Key lacking = column < sides_[own].labels.size() ? absent_ : 1;
      *std::exchange(key, key + room) = own == side ? static_cast<Key>(record[id_words_ + column]) : lacking;
    }
  }
}

/// The slot of a record's id, or the empty one where it belongs. The hash's top bits chose the partition.
[[gnu::always_inline]] inline std::uint32_t& Matcher::slot_of(const Word* record, auto width) {
  const std::size_t mask = slots_.size() - 1;
  const std::size_t last = id_words_ - 1;
  for (std::size_t place = *record & mask;; place = (place + 1) & mask) {
    std::uint32_t& slot = slots_[place];
    if (slot == 0) return slot;
    const Word* const entry = &entries_[(slot - 1) * width];
    if (entry[0] == record[0] && entry[last] == record[last]) return slot;
  }
}

void Matcher::index_left(auto width) {
  std::uint32_t count = 0;
  for (const std::span<const Word> run : runs_[0]) {
    for (const Word* record = run.data(); record < run.data() + run.size(); record += width) {
      std::uint32_t& slot = slot_of(record, width);
      if (slot != 0) [[unlikely]] {
        findings_.add_repeated(0, *record);
        continue;
      }
      for (std::size_t word = 0; word < width; ++word) entries_[count * width + word] = record[word];
      slot = ++count;
    }
  }
  entry_count_ = count;
}

/// Returns the number of matches.
std::size_t Matcher::probe_right(auto width, auto right_width) {
  const std::size_t room = keys_.size() / columns_.size();
  const std::size_t id_words = id_words_;
  std::uint8_t* const is_met = is_met_.data();
  std::size_t count = entry_count_;
  std::size_t matches = 0;
  for (const std::span<const Word> run : runs_[1]) {
    for (const Word* record = run.data(); record < run.data() + run.size(); record += right_width) {
      std::uint32_t& slot = slot_of(record, width);
      if (slot == 0) {
        std::copy_n(record, id_words, &entries_[count * width]);
        is_met[count] = 1;
        slot = ++count;
        note_unmatched(1, record, right_width);
      } else if (std::exchange(is_met[slot - 1], 1) != 0) {
        findings_.add_repeated(1, *record);
      } else {
        const Word* const entry = &entries_[(slot - 1) * width];
        Key* key = &keys_[matches++];
        for (std::size_t word = id_words; word < width; ++word)
          *std::exchange(key, key + room) = static_cast<Key>(entry[word]);
        for (std::size_t word = id_words; word < right_width; ++word)
          *std::exchange(key, key + room) = static_cast<Key>(record[word]);
      }
    }
  }
  return matches;
}

Matches Matcher::match(const Partitions& left, const Partitions& right, std::size_t partition) {
  runs_ = {left.chunks(partition), right.chunks(partition)};
  const std::size_t left_records = records_in(runs_[0], left.width());
  const std::size_t right_records = records_in(runs_[1], right.width());
  const std::size_t most_entries = left_records + right_records;
  const bool keeps_any = sides_[0].keeps_one_sided || sides_[1].keeps_one_sided;
  const std::size_t room = keeps_any ? most_entries : std::min(left_records, right_records);
  if (most_entries > UINT32_MAX / 2)
    throw Error("one part of the join has billions of ids; allow it less memory");
  entries_.resize(most_entries * left.width());
  is_met_.assign(most_entries, 0);
  slots_.assign(std::bit_ceil(2 * most_entries + 1), 0);
  columns_.resize(sides_[0].columns() + sides_[1].columns());
  keys_.resize(room * columns_.size());

  one_sided_.clear();
  std::size_t matches = 0;
  with_width(left.width(), [&](auto width) {
    index_left(width);
    with_width(right.width(), [&](auto right_width) { matches = probe_right(width, right_width); });
  });
  for (std::size_t entry = 0; entry < entry_count_; ++entry) {
    if (is_met_[entry] == 0) note_unmatched(0, &entries_[entry * left.width()], left.width());
  }
  for (const auto& [side, record] : one_sided_) add_one_sided(matches++, side, record);
  for (std::size_t column = 0; column < columns_.size(); ++column)
    columns_[column] = {keys_.data() + column * room, matches};
  return columns_;
}

}  // namespace clustcmp

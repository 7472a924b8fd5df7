#pragma once

#include "engine/join/findings.hpp"

namespace clustcmp {

/// Items: the left side's columns and then the right side's, as keys. Where a side lacks the item,
/// its labels are Marks::absent, and its count is 1.
using Matches = std::span<const std::span<const Key>>;

/// Joins one partition at a time, on one thread.
class Matcher {
 public:
  Matcher(const std::array<JoinSide, 2>& sides, const RecordFormat& format)
      : sides_(sides), id_words_(format.id_words()), absent_(format.marks.absent) {}

  /// The matches last until the next call.
  [[nodiscard]] Matches match(const Partitions& left, const Partitions& right, std::size_t partition);
  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  void index_left(auto width);
  [[nodiscard]] std::size_t probe_right(auto width, auto right_width);
  [[nodiscard]] std::uint32_t& slot_of(const Word* record, auto width);
  void add_one_sided(std::size_t place, std::size_t side, const Word* record);
  void note_unmatched(std::size_t side, const Word* record, std::size_t width);

  const std::array<JoinSide, 2>& sides_;
  std::size_t id_words_;
  Key absent_;
  std::vector<std::pair<std::size_t, const Word*>> one_sided_;  // the records to keep, with their side
  Findings findings_;
  std::array<std::span<const Partitions::Chunk>, 2> runs_;
  std::size_t entry_count_ = 0;
  Buffer<Word> entries_;         // the left records, and then the ids that only the right has
  Buffer<std::uint8_t> is_met_;  // for each entry, whether the right has it
  Buffer<std::uint32_t> slots_;  // a hash table of entries, counted from 1
  Buffer<Key> keys_;             // column after column
  std::vector<std::span<const Key>> columns_;
};

}  // namespace clustcmp

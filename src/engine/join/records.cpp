#include "engine/join/records.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace clustcmp {
namespace {

constexpr std::size_t records_per_thread = 1 << 18;
constexpr std::size_t page_words = 4096 / sizeof(Word);

}  // namespace

void Partitions::Dealer::add(std::span<const Word> records) {
  constexpr std::size_t words_ahead = 16;
  const HashSplit split = all_.split_;
  Room* const open = open_.data();
  with_width(all_.width_, [&](auto width) {
    for (const Word* record = records.data(); record < records.data() + records.size(); record += width) {
      const std::size_t partition = split.partition(*record);
      Room& room = open[partition];
      if (room.next == room.end) [[unlikely]] {
        const Chunk chunk = all_.next_chunk(partition, room.end);
        room = {chunk.data(), chunk.data() + chunk.size()};
      }
      Word* const place = std::exchange(room.next, room.next + width);
      __builtin_prefetch(place + words_ahead, 1);
      for (std::size_t word = 0; word < width; ++word) place[word] = record[word];
    }
  });
}

void Partitions::Dealer::finish() {
  for (std::size_t partition = 0; partition < open_.size(); ++partition) {
    const Room room = open_[partition];
    const std::scoped_lock lock(all_.group_of(partition).mutex);
    if (room.end != nullptr)
      all_.parts_[partition].chunks.emplace_back(room.end - chunk_records * all_.width_, room.next);
  }
}

Partitions::Partitions(HashSplit split, std::size_t id_words, std::size_t columns, std::uint64_t records,
                       const Execution& execution)
    : split_(split),
      id_words_(id_words),
      width_(id_words + columns),
      usual_chunks_(records / split.partitions / chunk_records + 1),
      parts_(split.partitions) {
  for (std::size_t partition = 0; partition < split.partitions; ++partition) ++group_of(partition).users;
  // Taking the memory first makes a job that lacks it end before the work.
  const std::size_t threads = records / records_per_thread + 1;
  execution.with_threads(std::min<std::size_t>(threads, execution.threads()))
      .for_each(group_count, [&](std::size_t place, unsigned /*worker*/) {
        Group& group = groups_[place];
        group.spare = group.blocks.emplace_back(group.users * usual_chunks_ * chunk_records * width_);
        for (std::size_t word = 0; word < group.spare.size(); word += page_words) group.spare[word] = 0;
      });
}

bool Partitions::has_repeated_id(Chunk chunk) const {
  std::set<std::pair<Word, Word>> ids;
  for (std::size_t word = 0; word < chunk.size(); word += width_)
    ids.emplace(chunk[word], chunk[word + id_words_ - 1]);
  return ids.size() < chunk_records;
}

Partitions::Chunk Partitions::next_chunk(std::size_t partition, Word* end) {
  constexpr std::size_t later_chunks = 64;  // of a block
  const std::size_t words = chunk_records * width_;
  Group& group = group_of(partition);
  const std::scoped_lock lock(group.mutex);
  if (Part& part = parts_[partition]; end != nullptr) {
    const Chunk full(end - words, end);
    // One id on most rows must end in the error for a repeat, and not in that for a lack of memory.
    if (part.has_repeat) return full;
    part.chunks.push_back(full);
    part.has_repeat = part.chunks.size() > 2 * usual_chunks_ && has_repeated_id(full);
  }
  if (group.spare.empty()) group.spare = group.blocks.emplace_back(later_chunks * words);
  return std::exchange(group.spare, group.spare.subspan(words)).first(words);
}

void Partitions::release(std::size_t partition) {
  if (Group& group = group_of(partition); --group.users == 0) group.blocks.clear();
}

}  // namespace clustcmp

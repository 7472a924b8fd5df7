#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/execution.hpp"

// A record is a row on its way through a join: its id's hash in one word or two, then a word for each column.

namespace clustcmp {

using Word = std::uint64_t;

/// Calls `work(width)`, with a width that the compiler knows if it is one of the usual two.
template <class Work>
void with_width(std::size_t width, Work work) {
  if (width == 2) return work(std::integral_constant<std::size_t, 2>());
  if (width == 3) return work(std::integral_constant<std::size_t, 3>());
  work(width);
}

/// Cuts the range of hashes into passes, each pass among the ranks, and each rank's part into partitions.
struct HashSplit {
  std::uint64_t passes = 1;
  std::uint64_t ranks = 1;
  std::uint64_t partitions = 1;

  [[nodiscard]] static std::uint64_t part(Word hash, std::uint64_t parts) {
    return __uint128_t{hash} * parts >> 64;
  }
  /// The rank that joins a hash, or `ranks` if that is for another pass.
  [[nodiscard]] std::uint64_t owner(Word hash, std::uint64_t pass) const {
    return std::min(part(hash, passes * ranks) - pass * ranks, ranks);
  }
  [[nodiscard]] std::uint64_t partition(Word hash) const { return part(hash * (passes * ranks), partitions); }
};

/// One side's records of one pass on one rank, in partitions that each fit the cache.
class Partitions {
 public:
  using Chunk = std::span<Word>;

  /// One thread's way in.
  class Dealer {
   public:
    explicit Dealer(Partitions& all) : all_(all), open_(all.split_.partitions) {}
    void add(std::span<const Word> records);
    /// Nothing may be added after it.
    void finish();

   private:
    struct Room {
      Word* next = nullptr;
      Word* end = nullptr;
    };

    Partitions& all_;
    std::vector<Room> open_;
  };

  /// About `records` will come.
  Partitions(HashSplit split, std::size_t id_words, std::size_t columns, std::uint64_t records,
             const Execution& execution);

  [[nodiscard]] std::size_t width() const { return width_; }
  /// For when every dealer has finished. If an id is repeated, some records may be left out.
  [[nodiscard]] std::span<const Chunk> chunks(std::size_t partition) const {
    return parts_[partition].chunks;
  }
  /// Gives memory back as the partitions are done, each once, so that the table can take their place.
  void release(std::size_t partition);

 private:
  /// No power of two, so that chunks spread over the cache.
  static constexpr std::size_t chunk_records = 248;
  static constexpr std::size_t group_count = 16;

  struct Part {
    std::vector<Chunk> chunks;
    bool has_repeat = false;
  };
  /// The memory of neighbouring partitions.
  struct alignas(cache_line) Group {
    std::mutex mutex;
    std::vector<Buffer<Word>> blocks;
    std::span<Word> spare;  // of the last block
    std::atomic<std::size_t> users = 0;
  };

  [[nodiscard]] Group& group_of(std::size_t partition) {
    return groups_[partition * group_count / split_.partitions];
  }
  [[nodiscard]] bool has_repeated_id(Chunk chunk) const;
  /// Keeps the chunk that ends at `end`, if there is one, and returns the next to fill.
  [[nodiscard]] Chunk next_chunk(std::size_t partition, Word* end);

  HashSplit split_;
  std::size_t id_words_;
  std::size_t width_;
  std::size_t usual_chunks_;
  std::vector<Part> parts_;
  std::array<Group, group_count> groups_;
};

}  // namespace clustcmp

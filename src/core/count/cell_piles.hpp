#pragma once

#include <array>
#include <functional>

#include "clustcmp/core/base/execution.hpp"
#include "core/count/chunk_pool.hpp"
#include "core/count/key_index.hpp"

namespace clustcmp {

/// Millions of cells, dealt by their hash into piles that all threads share. A pile is summed whenever
/// it has doubled, which happens within the cache, where one large hash table would wait for memory.
class CellPiles {
 public:
  static constexpr std::size_t pile_count = 1024;

  /// A cheap hash will do, since uneven piles cost only time. But a pile's cells go on to CellSums and its
  /// keys to a KeyIndex, and would all fall in one stretch of their slots if the hashes were related.
  [[nodiscard]] static std::size_t pile_of(const KeyedCell& cell) {
    constexpr std::uint64_t multiplier = 0xD6E8FEB86659FD93;  // odd, and not that of `scrambled`
    const std::uint64_t mixed = scrambled(cell.reference) + static_cast<std::uint64_t>(cell.candidate);
    return mixed * multiplier / (UINT64_MAX / pile_count + 1);
  }

  /// One thread's way in.
  class Dealer {
   public:
    explicit Dealer(CellPiles& piles);

    void add(std::span<const KeyedCell> cells);
    /// Nothing may be added after it.
    void finish();

   private:
    struct OpenChunk {
      KeyedCell* next;
      KeyedCell* end;
    };

    [[nodiscard]] OpenChunk fresh_chunk();

    CellPiles& piles_;
    std::array<OpenChunk, pile_count> open_;
    CellSums scratch_;
  };

  // These three are for when every dealer has finished.
  /// The number of distinct cells, as estimated from a few piles.
  [[nodiscard]] std::size_t estimate_size();
  /// Visits cells, some more than once, until `visit` returns false. Returns true if it never did.
  bool all_of(const std::function<bool(const KeyedCell&)>& visit) const;
  /// The sums, in no order. They leave the piles.
  [[nodiscard]] Buffer<KeyedCell> take(const Execution& execution);

 private:
  struct Stack {
    std::vector<Chunk> chunks;
    std::size_t summed_chunks = 0;  // the first ones, whose cells are distinct

    void sum_into(CellSums& sums) const;
  };
  struct alignas(cache_line) Pile {
    std::mutex mutex;
    Stack stack;
    bool being_summed = false;
  };

  void put(std::size_t pile, Chunk chunk, CellSums& scratch);

  ChunkPool pool_;
  std::array<Pile, pile_count> piles_;
};

}  // namespace clustcmp

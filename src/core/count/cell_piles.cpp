#include "core/count/cell_piles.hpp"

#include <atomic>
#include <cmath>
#include <utility>

namespace clustcmp {
namespace {

constexpr std::size_t chunk_cells = ChunkPool::chunk_cells;

/// Piles grow in step. Their limits differ, so that they are not all at their tallest at once.
std::size_t most_chunks(std::size_t pile, std::size_t summed_chunks) {
  constexpr std::size_t least_chunks = 16;
  constexpr double least_growth = 1.5;
  constexpr double most_growth = 3.5;
  const double growth =
      std::lerp(least_growth, most_growth, static_cast<double>(pile) / CellPiles::pile_count);
  return static_cast<std::size_t>(growth * static_cast<double>(least_chunks + summed_chunks));
}

// GCC drops a call to a function that only prefetches.
[[gnu::always_inline]] inline void prefetch(Chunk chunk) {
  const auto bytes = std::as_bytes(chunk);
  for (std::size_t line = 0; line < bytes.size(); line += cache_line) __builtin_prefetch(&bytes[line], 0, 2);
}

}  // namespace

CellPiles::Dealer::Dealer(CellPiles& piles) : piles_(piles) {
  for (OpenChunk& open : open_) open = fresh_chunk();
}

void CellPiles::Dealer::add(std::span<const KeyedCell> cells) {
  for (const KeyedCell& cell : cells) {
    const std::size_t pile = pile_of(cell);
    OpenChunk& open = open_[pile];
    *open.next++ = cell;
    __builtin_prefetch(open.next + 2, 1);
    if (open.next != open.end) continue;
    piles_.put(pile, {open.end - chunk_cells, open.end}, scratch_);
    open = fresh_chunk();
  }
}

CellPiles::Dealer::OpenChunk CellPiles::Dealer::fresh_chunk() {
  const Chunk chunk = piles_.pool_.take();
  return {chunk.data(), chunk.data() + chunk.size()};
}

void CellPiles::Dealer::finish() {
  for (std::size_t pile = 0; pile < pile_count; ++pile) {
    piles_.put(pile, {open_[pile].end - chunk_cells, open_[pile].next}, scratch_);
  }
}

void CellPiles::Stack::sum_into(CellSums& sums) const {
  constexpr double likely_growth = 1.25;
  sums.reset(static_cast<std::size_t>(likely_growth * static_cast<double>(summed_chunks * chunk_cells)));
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (i + 1 < chunks.size()) prefetch(chunks[i + 1]);
    if (i < summed_chunks) {
      sums.add_distinct(chunks[i]);
    } else {
      sums.add(chunks[i]);
    }
  }
}

void CellPiles::put(std::size_t index, Chunk chunk, CellSums& scratch) {
  Pile& pile = piles_[index];
  std::unique_lock lock(pile.mutex);
  pile.stack.chunks.push_back(chunk);
  if (pile.being_summed || pile.stack.chunks.size() < most_chunks(index, pile.stack.summed_chunks)) return;
  pile.being_summed = true;
  Stack stack = std::exchange(pile.stack, {});
  lock.unlock();

  stack.sum_into(scratch);
  stack.summed_chunks = 0;
  in_batches(scratch.cells(), chunk_cells, [&](std::span<const KeyedCell> sums) {
    Chunk& target = stack.chunks[stack.summed_chunks++];
    target = {target.data(), std::ranges::copy(sums, target.data()).out};
  });
  pool_.give_back(std::span(stack.chunks).subspan(stack.summed_chunks));
  stack.chunks.resize(stack.summed_chunks);

  lock.lock();
  stack.chunks.insert(stack.chunks.end(), pile.stack.chunks.begin(), pile.stack.chunks.end());
  pile.stack = std::move(stack);
  pile.being_summed = false;
}

std::size_t CellPiles::estimate_size() {
  constexpr std::size_t enough_cells = 2000;
  CellSums sums;
  std::size_t piles = 0;
  std::size_t cells = 0;
  for (; piles < pile_count && cells < enough_cells; cells += sums.cells().size())
    piles_[piles++].stack.sum_into(sums);
  return cells * pile_count / piles;
}

bool CellPiles::all_of(const std::function<bool(const KeyedCell&)>& visit) const {
  return std::ranges::all_of(piles_, [&](const Pile& pile) {
    return std::ranges::all_of(pile.stack.chunks,
                               [&](Chunk chunk) { return std::ranges::all_of(chunk, std::cref(visit)); });
  });
}

Buffer<KeyedCell> CellPiles::take(const Execution& execution) {
  std::size_t chunks = 0;
  for (const Pile& pile : piles_) chunks += pile.stack.chunks.size();
  Buffer<KeyedCell> cells(chunks * chunk_cells);  // what stays unused is never touched
  std::atomic<std::size_t> size = 0;
  std::vector<CellSums> scratch(execution.threads());
  execution.for_each(pile_count, [&](std::size_t pile, unsigned worker) {
    execution.report({"summing cells", pile, pile_count});
    piles_[pile].stack.sum_into(scratch[worker]);
    const std::span<const KeyedCell> sums = scratch[worker].cells();
    std::ranges::copy(sums, cells.data() + size.fetch_add(sums.size()));
  });
  cells.resize(size);
  return cells;
}

}  // namespace clustcmp

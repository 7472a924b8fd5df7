#include "core/count/cell_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace clustcmp {
namespace {

constexpr std::size_t prefetch_distance = 24;

// Cells leave a table in slot order, and would heap up in one corner of another with the same seed.
std::atomic<std::uint64_t> last_seed = 0;

std::uint64_t hash_of(const KeyedCell& cell, std::uint64_t seed) {
  const std::array keys{cell.reference, cell.candidate};
  return XXH3_64bits_withSeed(keys.data(), sizeof keys, seed);
}

std::size_t home_slot(const KeyedCell& cell, std::uint64_t seed, std::size_t slot_count) {
  return static_cast<std::size_t>(__uint128_t{hash_of(cell, seed)} * slot_count >> 64);
}

bool same_keys(const KeyedCell& left, const KeyedCell& right) {
  return ((left.reference ^ right.reference) | (left.candidate ^ right.candidate)) == 0;
}

/// The slot that holds the cell's keys, or else the free one where they belong.
KeyedCell& find_from(std::size_t slot, const KeyedCell& cell, std::span<KeyedCell> slots) {
  while (slots[slot].count != 0 && !same_keys(slots[slot], cell)) slot = slot + 1 == slots.size() ? 0 : slot + 1;
  return slots[slot];
}

void prefetch(const KeyedCell* slot, std::size_t offset) {
  __builtin_prefetch(reinterpret_cast<const char*>(slot) + offset, 1);
}

}  // namespace

void CellHash::add(std::span<const KeyedCell> cells) {
  in_batches(cells, batch_cells, [&](auto batch) { add_batch(batch); });
}

void CellHash::move_to(KeyedCell* out) {
  // Every slot is copied and only a full one kept, as a branch would be mispredicted.
  const KeyedCell* const end = out + std::exchange(size_, 0);
  for (const KeyedCell* slot = slots_.data(); out != end; ++slot) {
    *out = *slot;
    out += slot->count != 0 ? 1 : 0;
  }
  release(slots_);
}

/// The first pass looks at each cell's home slot alone, and the second searches on for those that were
/// not there. Either way the memory has been prefetched by then.
void CellHash::add_batch(std::span<const KeyedCell> cells) {
  const std::size_t most = size_ + cells.size();
  // A table that fits the cache is kept emptier, as it is bound by the searches and not by memory.
  const std::size_t fullest_percent = slots_.size() < (1 << 16) ? 35 : 70;
  if (most * 100 > slots_.size() * fullest_percent) grow(std::max(slots_.size() * 2, most * 2));
  const std::span<KeyedCell> table = slots_;
  std::array<KeyedCell*, batch_cells> homes;
  const auto prefetch_home = [&, seed = seed_](std::size_t i) {
    if (i >= cells.size()) return;
    homes[i] = &table[home_slot(cells[i], seed, table.size())];
    prefetch(homes[i], 0), prefetch(homes[i], sizeof(KeyedCell) - 1);
  };

  std::array<std::uint16_t, batch_cells> elsewhere;
  std::size_t searches = 0;
  for (std::size_t i = 0; i < prefetch_distance; ++i) prefetch_home(i);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    prefetch_home(i + prefetch_distance);
    KeyedCell& home = *homes[i];
    const bool found = same_keys(home, cells[i]) & (home.count != 0);
    home.count += cells[i].count & -Count{found};
    elsewhere[searches] = static_cast<std::uint16_t>(i);
    searches += found ? 0 : 1;
  }
  for (std::size_t i = 0; i < searches + prefetch_distance; ++i) {
    if (i < searches) prefetch(homes[elsewhere[i]], 64), prefetch(homes[elsewhere[i]], 128);
    if (i < prefetch_distance) continue;
    const std::size_t due = elsewhere[i - prefetch_distance];
    KeyedCell& slot = find_from(homes[due] - table.data(), cells[due], table);
    size_ += slot.count == 0 ? 1 : 0;
    slot = {cells[due].reference, cells[due].candidate, slot.count + cells[due].count};
    // The more frequent cell gets the home slot. The other moves along its run, so it is still found.
    if (slot.count > homes[due]->count) std::swap(slot, *homes[due]);
  }
}

void CellHash::grow(std::size_t slot_count) {
  if (slots_.empty()) seed_ = ++last_seed;
  Buffer<KeyedCell> grown(slot_count, KeyedCell{});
  for (const KeyedCell& cell : slots_) {
    if (cell.count != 0) find_from(home_slot(cell, seed_, slot_count), cell, grown) = cell;
  }
  slots_ = std::move(grown);
}

void spread_cells(std::span<const KeyedCell> cells, std::uint16_t* marks) {
  for (const KeyedCell& cell : cells) *marks++ = static_cast<std::uint16_t>(hash_of(cell, 0));
}

}  // namespace clustcmp

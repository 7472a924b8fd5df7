#include "core/count/cell_store.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

namespace clustcmp {
namespace {

constexpr std::size_t batch_cells = 512;
// A thread passes a busy part by until this many cells wait for it, which outlasts the part's growing.
constexpr std::size_t most_waiting_cells = 16 * batch_cells;
constexpr std::size_t prefetch_distance = 24;

/// Its low bits choose the part, and its high bits the slot.
std::uint64_t hash_of(const KeyedCell& cell) {
  const std::array keys{cell.reference, cell.candidate};
  return XXH3_64bits(keys.data(), sizeof keys);
}

std::size_t home_slot(const KeyedCell& cell, std::size_t slot_count) {
  return static_cast<std::size_t>(__uint128_t{hash_of(cell)} * slot_count >> 64);
}

/// Returns true if the cell is new.
bool add_from(std::size_t slot, const KeyedCell& cell, std::span<KeyedCell> slots) {
  for (;; slot = slot + 1 == slots.size() ? 0 : slot + 1) {
    KeyedCell& held = slots[slot];
    if (held.count == 0) return held = cell, true;
    if (((held.reference ^ cell.reference) | (held.candidate ^ cell.candidate)) == 0) {
      return held.count += cell.count, false;
    }
  }
}

}  // namespace

CellStore::CellStore(unsigned threads) : parts_(std::bit_ceil(std::max(32U, 4 * threads))) {}

std::size_t CellStore::size() const {
  std::size_t cells = 0;
  for (const Part& part : parts_) cells += part.size;
  return cells;
}

bool CellStore::all_of(const std::function<bool(const KeyedCell&)>& visit) const {
  return std::ranges::all_of(parts_, [&](const Part& part) {
    return std::ranges::all_of(part.slots,
                               [&](const KeyedCell& cell) { return cell.count == 0 || visit(cell); });
  });
}

Buffer<KeyedCell> CellStore::take(const Execution& execution) {
  std::vector<std::size_t> starts{0};
  for (const Part& part : parts_) starts.push_back(starts.back() + part.size);
  Buffer<KeyedCell> cells(starts.back());
  execution.for_each(parts_.size(), [&](std::size_t index, unsigned /*worker*/) {
    Part& part = parts_[index];
    // Every slot is copied and only a full one kept, as a branch would be mispredicted.
    const KeyedCell* slot = part.slots.data();
    for (std::size_t next = starts[index]; next < starts[index + 1]; ++slot) {
      cells[next] = *slot;
      next += slot->count != 0 ? 1 : 0;
    }
    release(part.slots);
    part.size = 0;
  });
  return cells;
}

void CellStore::Part::add(std::span<const KeyedCell> cells) {
  const std::size_t most = size + cells.size();
  if (most * 10 > slots.size() * 7) grow(std::max(slots.size() * 2, most * 2));
  std::array<std::size_t, prefetch_distance> homes;
  std::size_t added = 0;
  for (std::size_t i = 0, turn = 0; i < cells.size() + homes.size();
       ++i, turn = turn + 1 == homes.size() ? 0 : turn + 1) {
    if (i >= homes.size()) added += add_from(homes[turn], cells[i - homes.size()], slots) ? 1 : 0;
    if (i >= cells.size()) continue;
    homes[turn] = home_slot(cells[i], slots.size());
    __builtin_prefetch(&slots[homes[turn]], 1);
    __builtin_prefetch(reinterpret_cast<char*>(&slots[homes[turn]]) + 2 * sizeof(KeyedCell) - 1, 1);
  }
  size += added;
}

void CellStore::Part::grow(std::size_t slot_count) {
  Buffer<KeyedCell> grown(slot_count, KeyedCell{});
  for (const KeyedCell& cell : slots) {
    if (cell.count != 0) add_from(home_slot(cell, slot_count), cell, grown);
  }
  slots = std::move(grown);
}

void CellWriter::add(std::span<const KeyedCell> cells) {
  for (const KeyedCell& cell : cells) {
    const std::size_t part = hash_of(cell) & (waiting_.size() - 1);
    std::vector<KeyedCell>& waiting = waiting_[part];
    waiting.push_back(cell);
    if (waiting.size() % batch_cells == 0) deliver(part, waiting.size() >= most_waiting_cells);
  }
}

void CellWriter::flush() {
  for (std::size_t part = 0; part < waiting_.size(); ++part) {
    if (!waiting_[part].empty()) deliver(part, true);
  }
}

void CellWriter::deliver(std::size_t part, bool wait) {
  std::unique_lock lock(store_.parts_[part].mutex, std::try_to_lock);
  if (!lock && !wait) return;
  if (!lock) lock.lock();
  store_.parts_[part].add(waiting_[part]);
  waiting_[part].clear();
}

}  // namespace clustcmp

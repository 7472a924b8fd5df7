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

/// The first pass looks at each cell's home slot alone, and the second searches on for those that were
/// not there. Either way the memory has been prefetched by then.
void CellStore::Part::add(std::span<const KeyedCell> cells) {
  const std::size_t most = size + cells.size();
  if (most * 10 > slots.size() * 7) grow(std::max(slots.size() * 2, most * 2));
  KeyedCell* const table = slots.data();
  std::array<std::size_t, batch_cells> homes;
  std::array<std::uint16_t, batch_cells> elsewhere;
  std::size_t searches = 0;
  for (std::size_t i = 0; i < cells.size() + prefetch_distance; ++i) {
    if (i < cells.size()) {
      homes[i] = home_slot(cells[i], slots.size());
      prefetch(table + homes[i], 0), prefetch(table + homes[i], sizeof(KeyedCell) - 1);
    }
    if (i < prefetch_distance) continue;
    const std::size_t due = i - prefetch_distance;
    KeyedCell& home = table[homes[due]];
    const bool found = same_keys(home, cells[due]) & (home.count != 0);
    home.count += cells[due].count & -Count{found};
    elsewhere[searches] = static_cast<std::uint16_t>(due);
    searches += found ? 0 : 1;
  }
  for (std::size_t i = 0; i < searches + prefetch_distance; ++i) {
    if (i < searches) prefetch(table + homes[elsewhere[i]], 64), prefetch(table + homes[elsewhere[i]], 128);
    if (i < prefetch_distance) continue;
    const std::size_t due = elsewhere[i - prefetch_distance];
    KeyedCell& slot = find_from(homes[due], cells[due], slots);
    size += slot.count == 0 ? 1 : 0;
    slot = {cells[due].reference, cells[due].candidate, slot.count + cells[due].count};
    // The more frequent cell gets the home slot. The other moves along its run, so it is still found.
    if (slot.count > table[homes[due]].count) std::swap(slot, table[homes[due]]);
  }
}

void CellStore::Part::grow(std::size_t slot_count) {
  Buffer<KeyedCell> grown(slot_count, KeyedCell{});
  for (const KeyedCell& cell : slots) {
    if (cell.count != 0) find_from(home_slot(cell, slot_count), cell, grown) = cell;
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
  for (std::span<const KeyedCell> rest = waiting_[part]; !rest.empty();) {
    const std::size_t cells = std::min(batch_cells, rest.size());
    store_.parts_[part].add(rest.first(cells));
    rest = rest.subspan(cells);
  }
  waiting_[part].clear();
}

}  // namespace clustcmp

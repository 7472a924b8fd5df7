#include "core/count/cell_sums.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <utility>

namespace clustcmp {
namespace {

constexpr std::size_t batch_cells = 256;
// The index is kept nearly empty, as a second probe is a mispredicted branch.
constexpr std::size_t slots_per_cell = 4;

std::uint64_t hash_of(const KeyedCell& cell) {
  const std::array keys{cell.reference, cell.candidate};
  return XXH3_64bits(keys.data(), sizeof keys);
}

bool same_keys(const KeyedCell& left, const KeyedCell& right) {
  return ((left.reference ^ right.reference) | (left.candidate ^ right.candidate)) == 0;
}

}  // namespace

void CellSums::add(std::span<const KeyedCell> cells) {
  in_batches(cells, batch_cells, [this](std::span<const KeyedCell> batch) {
    make_room(batch.size());
    std::uint32_t* const index = index_.data();
    KeyedCell* const sums = cells_.data();
    std::array<std::uint32_t, batch_cells> slots;
    for (std::size_t i = 0, shift = shift_; i < batch.size(); ++i) {
      slots[i] = hash_of(batch[i]) >> shift;
      __builtin_prefetch(&index[slots[i]]);
    }
    // Most cells are in their first slot, and are summed without a branch.
    std::array<std::uint16_t, batch_cells> others;
    std::size_t other_count = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::uint32_t place = index[slots[i]];
      KeyedCell& sum = sums[place];
      const bool found = same_keys(sum, batch[i]) & (place != 0);
      sum.count += batch[i].count & -Count{found};
      others[other_count] = i;
      other_count += !found;
    }
    const std::size_t last_slot = index_.size() - 1;
    std::size_t size = size_;
    for (const std::size_t i : std::span(others).first(other_count)) {
      std::size_t slot = slots[i];
      while (index[slot] != 0 && !same_keys(sums[index[slot]], batch[i])) slot = (slot + 1) & last_slot;
      if (index[slot] != 0) {
        sums[index[slot]].count += batch[i].count;
      } else {
        sums[index[slot] = ++size] = batch[i];
      }
    }
    size_ = size;
  });
}

void CellSums::add_distinct(std::span<const KeyedCell> cells) {
  make_room(cells.size());
  std::ranges::copy(cells, cells_.data() + size_ + 1);
  index_from(std::exchange(size_, size_ + cells.size()) + 1);
}

void CellSums::reset(std::size_t expected_cells) {
  size_ = 0;
  index_.clear();
  make_room(expected_cells);
}

void CellSums::make_room(std::size_t more_cells) {
  const std::size_t slots = (size_ + more_cells + 1) * slots_per_cell;
  if (slots <= index_.size()) return;
  // The cells grow first, so that a failure leaves the index no larger than they are.
  cells_.resize(std::max(cells_.size(), std::bit_ceil(slots) / slots_per_cell));
  index_.assign(std::bit_ceil(slots), 0);
  shift_ = std::countl_zero(index_.size()) + 1;
  index_from(1);
}

void CellSums::index_from(std::size_t first) {
  std::uint32_t* const index = index_.data();
  const std::size_t last_slot = index_.size() - 1;
  for (std::size_t place = first, shift = shift_; place <= size_; ++place) {
    std::size_t slot = hash_of(cells_[place]) >> shift;
    while (index[slot] != 0) slot = (slot + 1) & last_slot;
    index[slot] = place;
  }
}

}  // namespace clustcmp

#include "core/count/grid_writer.hpp"

#include <algorithm>
#include <bit>

#include "core/narrow_kernels.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t budget_bytes = std::size_t{1} << 30;  // for all threads
constexpr std::size_t max_copy_bytes = std::size_t{8} << 20;
constexpr std::size_t max_batches_bytes = std::size_t{64} << 20;
// Neighbouring items count in different lanes, so that one need not wait for the other's store.
constexpr std::size_t lanes = 4;
constexpr std::size_t max_laned_bytes = 4096;
constexpr std::size_t cache_line = 64;
constexpr std::size_t line_entries = cache_line / sizeof(std::uint16_t);

/// Batches that filled in step would share cache sets and all come due at once, so each starts its
/// first round some way in.
std::uint32_t head_start(std::size_t stripe, std::uint32_t room) { return stripe * 37 * line_entries % room; }

}  // namespace

GridWriter::GridWriter(Grid& grid, CellWriter& carries, unsigned threads) : grid_(grid), carries_(carries) {
  const std::size_t share = budget_bytes / threads;
  if (grid.size() <= std::min(max_copy_bytes, share)) {
    lane_stride_ = grid.size() <= max_laned_bytes ? grid.size() : 0;
    copy_.assign(grid.size() + (lanes - 1) * lane_stride_, 0);
    return;
  }
  const std::size_t bytes = std::min({max_batches_bytes, share, grid.size()});
  batch_room_ = std::bit_floor(std::max(line_entries, bytes / sizeof(std::uint16_t) / grid.stripes()));
  batches_.resize(grid.stripes() * batch_room_ + line_entries);
  for (std::size_t stripe = 0; stripe < grid.stripes(); ++stripe) {
    batch_starts_.push_back(stripe * batch_room_ + head_start(stripe, batch_room_));
  }
  batch_ends_ = batch_starts_;
}

void GridWriter::add(std::span<const GridCell> cells) {
  copy_.empty() ? add_to_batches(cells) : add_to_copy(cells);
}

void GridWriter::add(std::span<const GridCell> cells, std::span<const Count> counts) {
  if (!copy_.empty()) {
    for (std::size_t i = 0; i < cells.size(); ++i) add_count(copy_[cells[i]], cells[i], counts[i]);
    return;
  }
  for (const GridCell cell : cells) __builtin_prefetch(&grid_.bytes()[cell], 1, 2);
  for (std::size_t i = 0; i < cells.size();) {
    const std::size_t stripe = cells[i] / Grid::stripe_bytes;
    const std::scoped_lock lock(grid_.stripe_mutex(stripe));
    for (; i < cells.size() && cells[i] / Grid::stripe_bytes == stripe; ++i) {
      add_count(grid_.bytes()[cells[i]], cells[i], counts[i]);
    }
  }
}

void GridWriter::flush() {
  for (std::size_t stripe = 0; stripe < batch_ends_.size(); ++stripe) count_batch(stripe);
  std::vector<ClusterId> wrapped;
  for (std::size_t lane = 0; lane < copy_.size(); lane += grid_.size()) {
    for (std::size_t stripe = 0, begin = 0; stripe < grid_.stripes(); ++stripe, begin += Grid::stripe_bytes) {
      const auto shared = grid_.bytes().subspan(begin, std::min(Grid::stripe_bytes, grid_.size() - begin));
      const std::scoped_lock lock(grid_.stripe_mutex(stripe));
      add_narrow(shared, {&copy_[lane + begin], shared.size()}, shared.data(), wrapped);
      for (const ClusterId place : wrapped) carry(begin + place);
      wrapped.clear();
    }
  }
  std::ranges::fill(copy_, 0);
}

void GridWriter::add_to_copy(std::span<const GridCell> cells) {
  std::uint8_t* const copy = copy_.data();
  const std::size_t stride = lane_stride_;
  const auto count = [&](GridCell cell, std::size_t lane) {
    if (++copy[lane * stride + cell] == 0) [[unlikely]]
      carry(cell);
  };
  std::size_t i = 0;
  for (; i + lanes <= cells.size(); i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) count(cells[i + lane], lane);
  }
  for (; i < cells.size(); ++i) count(cells[i], 0);
}

void GridWriter::add_to_batches(std::span<const GridCell> cells) {
  std::uint16_t* const batches = batches_.data();
  std::uint32_t* const ends = batch_ends_.data();
  const std::uint32_t room_mask = batch_room_ - 1;
  for (const GridCell cell : cells) {
    const std::size_t stripe = cell / Grid::stripe_bytes;
    const std::uint32_t place = ends[stripe]++;
    batches[place] = static_cast<std::uint16_t>(cell);
    __builtin_prefetch(batches + place + 4, 1);
    if (((place + 1) & room_mask) == 0) [[unlikely]]
      count_batch(stripe);
  }
}

void GridWriter::count_batch(std::size_t stripe) {
  const std::span<const std::uint16_t> batch(&batches_[batch_starts_[stripe]],
                                             &batches_[batch_ends_[stripe]]);
  const std::size_t first_cell = stripe * Grid::stripe_bytes;
  std::uint8_t* const bytes = &grid_.bytes()[first_cell];
  const std::scoped_lock lock(grid_.stripe_mutex(stripe));
  if (batch.size() * cache_line < Grid::stripe_bytes) {
    for (const std::uint16_t place : batch) __builtin_prefetch(bytes + place, 1, 2);
  } else {
    for (std::size_t line = 0; line < Grid::stripe_bytes; line += cache_line)
      __builtin_prefetch(bytes + line, 1, 2);
  }
#pragma GCC unroll 4
  for (const std::uint16_t place : batch) {
    if (++bytes[place] == 0) [[unlikely]]
      carry(first_cell + place);
  }
  batch_starts_[stripe] = batch_ends_[stripe] = stripe * batch_room_;
}

void GridWriter::add_count(std::uint8_t& byte, GridCell cell, Count count) {
  const Count sum = byte + count;
  byte = static_cast<std::uint8_t>(sum);
  if (sum > max_narrow) carry(cell, sum - byte);
}

void GridWriter::carry(GridCell cell, Count count) { carries_.add(grid_.keyed(cell, count)); }

}  // namespace clustcmp

#include "core/count/grid_writer.hpp"

#include <algorithm>
#include <functional>

#include "core/table/narrow_kernels.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t budget_bytes = std::size_t{1} << 30;  // for all threads
constexpr std::size_t max_copy_bytes = std::size_t{8} << 20;
constexpr std::size_t max_batches_bytes = std::size_t{64} << 20;
// Neighbouring items count in different lanes, so that one need not wait for the other's store.
constexpr std::size_t lanes = 4;
constexpr std::size_t max_laned_bytes = 4096;
constexpr std::size_t most_carries = 256;

}  // namespace

GridWriter::GridWriter(Grid& grid, CellWriter& hashed, unsigned threads) : grid_(grid), hashed_(hashed) {
  const std::size_t share = budget_bytes / threads;
  if (grid.size() <= std::min(max_copy_bytes, share)) {
    lane_stride_ = grid.size() <= max_laned_bytes ? grid.size() : 0;
    copy_.assign(grid.size() + (lanes - 1) * lane_stride_, 0);
    return;
  }
  batches_.emplace(grid.stripes(), std::min({max_batches_bytes, share, grid.size()}));
}

void GridWriter::add(std::span<const GridCell> cells) {
  if (!batches_) return add_to_copy(cells);
  batches_->add(cells, std::bind_front(&GridWriter::count_batch, this));
}

void GridWriter::add(std::span<const GridCell> cells, std::span<const Count> counts) {
  if (!batches_) {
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

void GridWriter::finish() {
  if (batches_) batches_->flush(std::bind_front(&GridWriter::count_batch, this));
  std::vector<ClusterId> wrapped;
  for (std::size_t lane = 0; lane < copy_.size(); lane += grid_.size()) {
    for (std::size_t stripe = 0, begin = 0; stripe < grid_.stripes(); ++stripe, begin += Grid::stripe_bytes) {
      const std::span<std::uint8_t> shared = grid_.stripe(stripe);
      const std::scoped_lock lock(grid_.stripe_mutex(stripe));
      add_narrow(shared, {&copy_[lane + begin], shared.size()}, shared.data(), wrapped);
      for (const ClusterId place : wrapped) carry(begin + place);
      wrapped.clear();
    }
  }
  send_carries();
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

void GridWriter::count_batch(std::size_t stripe, std::span<const StripeBatches::Place> batch) {
  const std::size_t first_cell = stripe * Grid::stripe_bytes;
  const std::span<std::uint8_t> bytes = grid_.stripe(stripe);
  const std::scoped_lock lock(grid_.stripe_mutex(stripe));
  if (batch.size() * cache_line < bytes.size()) {
    for (const auto place : batch) __builtin_prefetch(&bytes[place], 1, 2);
  } else {
    // Reading the stripe in order brings it into the cache faster than prefetching it does.
    for (std::size_t line = 0; line < bytes.size(); line += cache_line)
      std::ignore = +static_cast<volatile std::uint8_t&>(bytes[line]);
  }
#pragma GCC unroll 8
  for (const auto place : batch) {
    if (++bytes[place] == 0) [[unlikely]]
      carry(first_cell + place);
  }
}

void GridWriter::add_count(std::uint8_t& byte, GridCell cell, Count count) {
  const Count sum = byte + count;
  byte = static_cast<std::uint8_t>(sum);
  if (sum > max_narrow) carry(cell, sum - byte);
}

void GridWriter::carry(GridCell cell, Count count) {
  carries_.push_back(grid_.keyed(cell, count));
  if (carries_.size() == most_carries) send_carries();
}

void GridWriter::send_carries() {
  hashed_.add(carries_);
  carries_.clear();
}

}  // namespace clustcmp

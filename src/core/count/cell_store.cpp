#include "core/count/cell_store.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clustcmp {
namespace {

constexpr std::size_t batch_cells = 512;
// A thread passes a busy part by until this many cells wait for it, which outlasts the part's growing.
constexpr std::size_t most_waiting_cells = 4 * batch_cells;
constexpr std::size_t most_own_cells = 1 << 18;
constexpr std::size_t own_cells_of_all_threads = 1 << 23;

}  // namespace

CellStore::CellStore(unsigned threads) : parts_(std::bit_ceil(std::clamp(4 * threads, 32U, 512U))) {}

std::size_t CellStore::size() const {
  std::size_t cells = 0;
  for (const Part& part : parts_) cells += part.cells.size();
  return cells;
}

bool CellStore::all_of(const std::function<bool(const KeyedCell&)>& visit) const {
  return std::ranges::all_of(parts_, [&](const Part& part) {
    return std::ranges::all_of(part.cells.slots(), [&](const KeyedCell& cell) { return cell.count == 0 || visit(cell); });
  });
}

Buffer<KeyedCell> CellStore::take(const Execution& execution) {
  std::vector<std::size_t> starts{0};
  for (const Part& part : parts_) starts.push_back(starts.back() + part.cells.size());
  Buffer<KeyedCell> cells(starts.back());
  execution.for_each(parts_.size(), [&](std::size_t part, unsigned /*worker*/) {
    parts_[part].cells.move_to(cells.data() + starts[part]);
  });
  return cells;
}

CellWriter::CellWriter(CellStore& store, unsigned threads)
    : store_(store), own_limit_(std::min(most_own_cells, own_cells_of_all_threads / threads)), waiting_(store.parts_.size()) {}

void CellWriter::add(std::span<const KeyedCell> cells) {
  if (bypass_ > 0) {
    bypass_ -= std::min<std::uint64_t>(bypass_, cells.size());
    return send(cells);
  }
  own_.add(cells);
  own_entries_ += cells.size();
  if (own_.size() < own_limit_) return;
  if (own_entries_ < 2 * own_.size()) bypass_ = 64 * own_limit_;
  spill();
}

void CellWriter::flush() {
  spill();
  for (std::size_t part = 0; part < waiting_.size(); ++part) {
    if (!waiting_[part].empty()) deliver(part, true);
  }
}

void CellWriter::spill() {
  Buffer<KeyedCell> cells(own_.size());
  own_.move_to(cells.data());
  own_entries_ = 0;
  send(cells);
}

void CellWriter::send(std::span<const KeyedCell> cells) {
  std::array<std::uint16_t, CellHash::batch_cells> marks;
  const std::size_t last_part = waiting_.size() - 1;
  in_batches(cells, marks.size(), [&](auto batch) {
    spread_cells(batch, marks.data());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::vector<KeyedCell>& waiting = waiting_[marks[i] & last_part];
      __builtin_prefetch(&waiting.emplace_back(batch[i]) + 4, 1);
    }
    for (std::size_t part = 0; part <= last_part; ++part) {
      if (waiting_[part].size() >= batch_cells) deliver(part, waiting_[part].size() >= most_waiting_cells);
    }
  });
}

void CellWriter::deliver(std::size_t part, bool wait) {
  std::unique_lock lock(store_.parts_[part].mutex, std::try_to_lock);
  if (!lock && !wait) return;
  if (!lock) lock.lock();
  store_.parts_[part].cells.add(waiting_[part]);
  waiting_[part].clear();
}

}  // namespace clustcmp

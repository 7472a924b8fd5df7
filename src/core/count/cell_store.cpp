#include "core/count/cell_store.hpp"

#include <utility>

namespace clustcmp {
namespace {

constexpr std::size_t most_few_cells = 1 << 17;
constexpr std::size_t most_own_cells = 250'000;
constexpr std::size_t own_cells_of_all_threads = 1 << 23;
// Summing on its own pays a thread if cells repeat this often. If they do not, it tries again much later.
constexpr std::size_t least_entries_per_cell = 2;
constexpr std::size_t bypassed_fills = 64;

}  // namespace

bool CellStore::all_of(const std::function<bool(const KeyedCell&)>& visit) const {
  return piles_ ? piles_->all_of(visit) : std::ranges::all_of(few_.cells(), std::cref(visit));
}

Buffer<KeyedCell> CellStore::take(const Execution& execution) {
  if (piles_) return std::exchange(piles_, nullptr)->take(execution);
  Buffer<KeyedCell> cells(few_.cells().begin(), few_.cells().end());
  few_ = {};
  return cells;
}

bool CellStore::add_few(std::span<const KeyedCell> cells) {
  const std::scoped_lock lock(mutex_);
  if (piles_ || few_.cells().size() + cells.size() > most_few_cells) return false;
  few_.add(cells);
  return true;
}

CellPiles& CellStore::piles() {
  const std::scoped_lock lock(mutex_);
  if (!piles_) {
    piles_ = std::make_unique<CellPiles>();
    CellPiles::Dealer dealer(*piles_);
    dealer.add(std::exchange(few_, {}).cells());
    dealer.finish();
  }
  return *piles_;
}

CellWriter::CellWriter(CellStore& store, unsigned threads)
    : store_(store), own_limit_(std::min(most_own_cells, own_cells_of_all_threads / threads)) {}

void CellWriter::add(std::span<const KeyedCell> cells) {
  if (bypass_ > 0) {
    bypass_ -= std::min<std::uint64_t>(bypass_, cells.size());
    return deal(cells);
  }
  own_.add(cells);
  own_entries_ += cells.size();
  if (own_.cells().size() < own_limit_) return;
  if (own_entries_ < least_entries_per_cell * own_.cells().size()) bypass_ = bypassed_fills * own_limit_;
  spill();
}

void CellWriter::flush() {
  spill();
  if (dealer_) std::exchange(dealer_, nullptr)->finish();
}

void CellWriter::spill() {
  if (own_.cells().empty()) return;
  if (!store_.add_few(own_.cells())) deal(own_.cells());
  own_.reset(own_.cells().size());
  own_entries_ = 0;
}

void CellWriter::deal(std::span<const KeyedCell> cells) {
  if (cells.empty()) return;
  if (!dealer_) dealer_ = std::make_unique<CellPiles::Dealer>(store_.piles());
  dealer_->add(cells);
}

}  // namespace clustcmp

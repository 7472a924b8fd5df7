#pragma once

#include <memory>

#include "core/count/cell_piles.hpp"

namespace clustcmp {

/// The hashed counter, which takes any cell and which all threads share. It is one CellSums while the
/// cells are few, and CellPiles from then on.
class CellStore {
 public:
  // These three are for when every writer has been flushed.
  /// The number of distinct cells, or an estimate of it if they are many.
  [[nodiscard]] std::size_t size() const { return piles_ ? piles_->estimate_size() : few_.cells().size(); }
  /// Visits cells, some more than once, until `visit` returns false. Returns true if it never did.
  bool all_of(const std::function<bool(const KeyedCell&)>& visit) const;
  /// Moves all cells out, in no order.
  [[nodiscard]] Buffer<KeyedCell> take(const Execution& execution);

 private:
  friend class CellWriter;

  /// Returns false, and adds nothing, if there would be too many.
  [[nodiscard]] bool add_few(std::span<const KeyedCell> cells);
  [[nodiscard]] CellPiles& piles();

  std::mutex mutex_;
  CellSums few_;
  std::unique_ptr<CellPiles> piles_;
};

/// One thread's way into a CellStore. While cells repeat often, it sums them on its own first.
class CellWriter {
 public:
  CellWriter(CellStore& store, unsigned threads);

  /// Counts must be positive.
  void add(std::span<const KeyedCell> cells);
  void flush();

 private:
  void spill();
  void deal(std::span<const KeyedCell> cells);

  CellStore& store_;
  CellSums own_;
  std::size_t own_limit_;
  std::uint64_t own_entries_ = 0;  // that own_ has summed
  std::uint64_t bypass_ = 0;       // entries to go before own_ is tried again
  std::unique_ptr<CellPiles::Dealer> dealer_;
};

}  // namespace clustcmp

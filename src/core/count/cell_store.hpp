#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "clustcmp/core/execution.hpp"
#include "core/count/cell_hash.hpp"

namespace clustcmp {

/// The hashed counter, which takes any cell. All threads share it; it is cut into parts with a lock
/// each, so its size does not grow with their number.
class CellStore {
 public:
  explicit CellStore(unsigned threads);

  // These three are for when no thread is writing.
  [[nodiscard]] std::size_t size() const;
  /// Visits cells until `visit` returns false. Returns true if it never did.
  bool all_of(const std::function<bool(const KeyedCell&)>& visit) const;
  /// Moves all cells out, in no order.
  [[nodiscard]] Buffer<KeyedCell> take(const Execution& execution);

 private:
  friend class CellWriter;

  struct alignas(64) Part {
    std::mutex mutex;
    CellHash cells;
  };

  std::vector<Part> parts_;
};

/// One thread's way into a CellStore. While cells repeat often, it sums them in a small table of its own
/// first. It gathers the rest by part, so that a lock is taken once for many.
class CellWriter {
 public:
  CellWriter(CellStore& store, unsigned threads);

  /// Counts must be positive.
  void add(std::span<const KeyedCell> cells);
  void flush();

 private:
  void spill();
  void send(std::span<const KeyedCell> cells);
  void deliver(std::size_t part, bool wait);

  CellStore& store_;
  CellHash own_;
  std::size_t own_limit_;
  std::uint64_t own_entries_ = 0;  // that own_ has summed
  std::uint64_t bypass_ = 0;       // entries to go before own_ is tried again
  std::vector<std::vector<KeyedCell>> waiting_;
};

}  // namespace clustcmp

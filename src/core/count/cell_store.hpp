#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "clustcmp/core/buffer.hpp"
#include "clustcmp/core/execution.hpp"
#include "clustcmp/core/types.hpp"

namespace clustcmp {

struct KeyedCell {
  Key reference;
  Key candidate;
  Count count;
};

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

  /// An open-addressed hash table, in which a count of 0 marks a free slot.
  struct alignas(64) Part {
    std::mutex mutex;
    Buffer<KeyedCell> slots;
    std::size_t size = 0;

    void add(std::span<const KeyedCell> cells);  // at most one batch
    void grow(std::size_t slot_count);
  };

  std::vector<Part> parts_;
};

/// One thread's way into a CellStore. It gathers cells by part, so that a lock is taken once for many
/// and their slots can be prefetched.
class CellWriter {
 public:
  explicit CellWriter(CellStore& store) : store_(store), waiting_(store.parts_.size()) {}

  /// Counts must be positive.
  void add(std::span<const KeyedCell> cells);
  void add(const KeyedCell& cell) { add({&cell, 1}); }
  void flush();

 private:
  void deliver(std::size_t part, bool wait);

  CellStore& store_;
  std::vector<std::vector<KeyedCell>> waiting_;
};

}  // namespace clustcmp

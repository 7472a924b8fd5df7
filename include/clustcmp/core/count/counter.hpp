#pragma once

#include <memory>

#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/count/block_source.hpp"
#include "clustcmp/core/table/matrix.hpp"

namespace clustcmp {

/// Counts under the keys that occurred, which ascend. No row or column is empty.
struct KeyedCounts {
  Buffer<Key> reference;
  Buffer<Key> candidate;
  Matrix<Count> counts;
  Count items = 0;
};

/// Counts items by their two keys, which may be any 64-bit values in any order. Its memory follows
/// the table, not the items. Throws Error past max_items or max_clusters.
class Counter {
 public:
  explicit Counter(Execution execution = Execution());
  Counter(Counter&&) noexcept;
  Counter& operator=(Counter&&) noexcept;
  ~Counter();

  /// Counts a stream on all threads. If it throws, part of the stream may have been counted.
  void add(BlockSource& source);
  /// Counts one block on the calling thread.
  void add(const Block& block);

  /// Returns all that was counted, and leaves the counter empty.
  [[nodiscard]] KeyedCounts freeze();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace clustcmp

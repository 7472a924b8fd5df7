#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "columns/column.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// Shares out the items of columns that are lined up: evenly among ranks, then among a rank's threads as
/// they come for more, always along the borders of chunks.
///
/// Volumes that are stored in chunks or in Fortran order are cut into pillars, which run through the first
/// dimension and are about a chunk wide, so that a reader holds a few chunks and not a whole layer of
/// them. Anything else is one flat pillar. A position counts the rows of all pillars, end to end.
class ItemWalk {
 public:
  /// With `in_order`, every box is flat.
  ItemWalk(std::vector<const Column*> columns, bool in_order, const Ranks& ranks, unsigned threads);

  /// The number of items in this rank's share.
  [[nodiscard]] std::uint64_t size() const;

  /// Passes boxes that fit the cache to `visit`, for ColumnReader::read, until none is left. Threads
  /// call this at the same time. If one throws, the others stop.
  void run(const std::function<void(const Box&)>& visit);

  /// For a thread that has to pause, in a walk that is in order: its next items, or none at the end. `task`
  /// is the thread's own, and starts empty.
  [[nodiscard]] Range next(Range& task);

 private:
  [[nodiscard]] std::uint64_t border_from(std::uint64_t position) const;
  [[nodiscard]] Box box_at(Range positions) const;
  [[nodiscard]] std::optional<Box> take();

  std::vector<const Column*> columns_;
  unsigned threads_;
  std::uint64_t grain_ = block_items;
  Shape shape_;
  Shape pillar_;
  std::vector<std::uint64_t> seams_;  // the rows of a volume at which a file ends, and the last
  Range share_;
  std::mutex mutex_;
  std::uint64_t next_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace clustcmp

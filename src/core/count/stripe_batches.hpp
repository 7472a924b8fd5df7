#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "core/count/grid.hpp"

namespace clustcmp {

/// Sorts a grid's cells into a batch per stripe. Each stripe's newest entries gather in a small tray,
/// and only full trays go out to its batch, so that writing to thousands of places stays in the cache.
class StripeBatches {
 public:
  using Place = std::uint16_t;  // within a stripe

  StripeBatches(std::size_t stripes, std::size_t bytes)
      : room_(std::bit_floor(std::max(tray_size, bytes / sizeof(Place) / stripes))),
        trays_(stripes),
        batches_(stripes * room_ / tray_size + 1),
        ends_(stripes) {
    for (std::size_t stripe = 0; stripe < stripes; ++stripe) ends_[stripe] = stripe * room_;
  }

  /// Calls `count(stripe, places)` for each batch that fills.
  template <class CountBatch>
  void add(std::span<const GridCell> cells, CountBatch count) {
    Tray* const trays = trays_.data();
    std::uint32_t* const ends = ends_.data();
    for (const GridCell cell : cells) {
      const std::size_t stripe = cell / Grid::stripe_bytes;
      const std::uint32_t end = ends[stripe]++;
      trays[stripe].places[end % tray_size] = static_cast<Place>(cell);
      if ((end + 1) % tray_size == 0) [[unlikely]] {
        Tray* const filled = &batches_[end / tray_size];
        *filled = trays[stripe];
        for (std::size_t i = 0; i < tray_size; i += tray_size / 2)
          __builtin_prefetch(filled[1].places + i, 1, 2);
        if (((end + 1) & (room_ - 1)) == 0) count(stripe, take(stripe));
      }
    }
  }

  /// Calls it for all that is left.
  template <class CountBatch>
  void flush(CountBatch count) {
    for (std::size_t stripe = 0; stripe < ends_.size(); ++stripe) {
      batches_[ends_[stripe] / tray_size] = trays_[stripe];
      count(stripe, take(stripe));
    }
  }

 private:
  static constexpr std::size_t tray_size = 64;
  struct alignas(cache_line) Tray {
    Place places[tray_size];
  };

  std::span<const Place> take(std::size_t stripe) {
    const std::uint32_t begin = stripe * room_;
    return {reinterpret_cast<const Place*>(batches_.data()) + begin,
            std::exchange(ends_[stripe], begin) - begin};
  }

  std::uint32_t room_;  // of a batch, a power of two
  Buffer<Tray> trays_;
  Buffer<Tray> batches_;
  std::vector<std::uint32_t> ends_;  // of each batch, with its tray's entries
};

}  // namespace clustcmp

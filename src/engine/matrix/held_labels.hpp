#pragma once

#include <mutex>
#include <variant>

#include "engine/lined_up.hpp"

namespace clustcmp {

/// One source's keys in memory, each block as narrow as its range allows.
class HeldLabels {
 public:
  /// What `spread` writes for an item with a missing label, and for one that the source lacks.
  static constexpr std::uint32_t missing = 0;
  static constexpr std::uint32_t absent = 1;
  static constexpr std::uint32_t first_label = 2;

  /// Threads may add blocks in any order.
  void add(std::uint64_t first_row, const LabelRun& run);

  /// Writes a small number for each item, and returns the key that each from `first_label` on stands for.
  /// `items` give the item of each row. The blocks are then gone.
  [[nodiscard]] Buffer<Key> spread(const RowMap& items, std::span<std::uint32_t> numbers);

 private:
  struct Block {
    std::uint64_t first_row = 0;
    Key low = 0;
    Key high = 0;
    std::variant<Buffer<std::uint8_t>, Buffer<std::uint16_t>, Buffer<std::uint32_t>, Buffer<std::uint64_t>>
        above_low = {};
    std::vector<std::uint32_t> missing = {};
  };

  std::mutex mutex_;
  std::vector<Block> blocks_;
};

}  // namespace clustcmp

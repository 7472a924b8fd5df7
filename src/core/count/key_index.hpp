#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// A quick hash, whose high bits depend on all of the key's.
[[nodiscard]] constexpr std::uint64_t scrambled(Key key) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const std::uint64_t product = static_cast<std::uint64_t>(key) * golden_ratio;
  return product ^ (product >> 32);
}

/// Numbers keys in the order they are first inserted.
class KeyIndex {
 public:
  KeyIndex() { resize(16); }

  [[nodiscard]] const Buffer<Key>& keys() const { return keys_; }

  /// The key's number, or no_cluster.
  [[nodiscard]] ClusterId find(Key key) const { return slots_[slot_of(key)].number; }

  void insert(Key key) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.number != no_cluster) return;
    slot = {key, static_cast<ClusterId>(keys_.size())};
    keys_.push_back(key);
    // While it fits the cache the index is kept nearly empty, as a second probe is a mispredicted branch.
    const std::size_t slots_per_key = slots_.size() < (1 << 18) ? 8 : 2;
    if (keys_.size() * slots_per_key > slots_.size()) resize(slots_.size() * 2);
  }

 private:
  struct Slot {
    Key key;
    ClusterId number;
  };

  [[nodiscard]] std::size_t slot_of(Key key) const {
    std::size_t slot =
        scrambled(static_cast<Key>(scrambled(key))) >> shift_;  // once leaves some steps in clumps
    while (slots_[slot].key != key && slots_[slot].number != no_cluster)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void resize(std::size_t slots) {
    slots_.assign(slots, {0, no_cluster});
    shift_ = std::countl_zero(slots) + 1;
    for (ClusterId number = 0; number < keys_.size(); ++number)
      slots_[slot_of(keys_[number])] = {keys_[number], number};
  }

  Buffer<Key> keys_;
  Buffer<Slot> slots_;
  int shift_ = 0;
};

}  // namespace clustcmp

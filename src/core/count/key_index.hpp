#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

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
  KeyIndex() { resize(first_slots); }

  [[nodiscard]] const Buffer<Key>& keys() const { return keys_; }

  /// The key's number, or no_cluster.
  [[nodiscard]] ClusterId find(Key key) const { return slots_[slot_of(key)].number; }

  /// The same for many, which then wait for the memory together.
  [[nodiscard]] std::vector<ClusterId> find(std::span<const Key> keys) const {
    constexpr std::size_t ahead = 16;
    std::vector<ClusterId> numbers(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (slots_.size() >= cached_slots && i + ahead < keys.size())
        __builtin_prefetch(&slots_[hash(keys[i + ahead]) >> shift_]);
      numbers[i] = find(keys[i]);
    }
    return numbers;
  }

  /// Returns the key's number.
  ClusterId insert(Key key) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.number != no_cluster) return slot.number;
    const auto number = static_cast<ClusterId>(keys_.size());
    slot = {key, number};
    keys_.push_back(key);
    // While it fits the cache the index is kept nearly empty, as a second probe is a mispredicted branch.
    const std::size_t slots_per_key = slots_.size() < cached_slots ? 8 : 2;
    if (keys_.size() * slots_per_key > slots_.size()) resize(slots_.size() * 2);
    return number;
  }

  /// Its high bits choose the slot. Scrambling once leaves some steps between keys in clumps.
  [[nodiscard]] static std::uint64_t hash(Key key) { return scrambled(static_cast<Key>(scrambled(key))); }

 private:
  static constexpr std::size_t first_slots = 16;
  static constexpr std::size_t cached_slots = 1 << 18;

  struct Slot {
    Key key;
    ClusterId number;
  };

  [[nodiscard]] std::size_t slot_of(Key key) const {
    std::size_t slot = hash(key) >> shift_;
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

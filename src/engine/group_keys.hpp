#pragma once

#include "engine/items.hpp"

namespace clustcmp {

/// What becomes of an item.
enum class Fate : std::uint8_t { compared, missing, masked, only_in_reference, only_in_candidate };
inline constexpr std::size_t fates = 5;

/// Makes one key of an item's group and its reference label, or its fate if it is left out. So one table
/// holds the counts of all groups. Threads may share it.
class GroupKeys {
 public:
  /// Marks::absent stands for no group, and for the label of an item that is left out.
  struct Parts {
    Key group;
    Key reference;
    Key fate;
  };

  explicit GroupKeys(Items& items);

  /// For items that are compared.
  void combine(const LabelRun& groups, const Keys& reference, Buffer<Key>& keys);
  /// Gives the items at some `places` another fate.
  void leave_out(std::span<const std::uint32_t> places, Fate fate, Buffer<Key>& keys);
  [[nodiscard]] Parts split(Key key);

 private:
  [[nodiscard]] Key combine(const Parts& parts);
  void combine_wide(auto groups, auto labels, Buffer<Key>& keys);

  Key absent_;
  std::uint64_t group_shift_;  // these two bring the keys of small unsigned labels near 0
  std::uint64_t reference_shift_;
  TextIndex others_;  // the Parts that do not fit one key, which is then negative
};

}  // namespace clustcmp

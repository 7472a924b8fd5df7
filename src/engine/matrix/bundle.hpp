#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"

namespace clustcmp {

/// The meet of a few clusterings: two items have one code if they are together in each. The table of two
/// bundles then gives those of all pairs of their members, for one pass over the items.
class Bundle {
 public:
  /// Takes in a clustering by its `numbers`, which are below `bound`, unless it has members already and would
  /// get more codes than is worth while. `spare` is scratch space.
  bool add(std::span<const std::uint32_t> numbers, std::size_t bound, Buffer<std::int32_t>& spare);

  [[nodiscard]] std::span<const std::int32_t> codes() const { return codes_; }
  /// For each member, its number under each code.
  [[nodiscard]] const std::vector<std::vector<std::uint32_t>>& members() const { return members_; }

 private:
  Buffer<std::int32_t> codes_;
  std::vector<std::vector<std::uint32_t>> members_;
};

}  // namespace clustcmp

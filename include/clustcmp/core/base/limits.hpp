#pragma once

#include <cstdint>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

[[nodiscard]] inline Count checked_items(WholeNumber items) {
  if (items > max_items) throw Error("the counts add up to more than 2^63 items, which is the limit");
  return static_cast<Count>(items);
}

[[nodiscard]] inline ClusterId checked_clusters(std::uint64_t clusters) {
  if (clusters > max_clusters) throw Error("a side has more than 2,147,483,647 clusters, which is the limit");
  return static_cast<ClusterId>(clusters);
}

}  // namespace clustcmp

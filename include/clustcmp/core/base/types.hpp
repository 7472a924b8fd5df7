#pragma once

#include <cstdint>
#include <limits>

namespace clustcmp {

/// A number of items.
using Count = std::uint64_t;
/// A cluster's place in its side's label order: a row (reference) or a column (candidate).
using ClusterId = std::uint32_t;
/// What stands for a label while items are counted. Equal keys mean equal labels.
using Key = std::int64_t;
/// Holds any label that is a whole number: -2^63 to 2^64 - 1.
using WholeNumber = __int128_t;

inline constexpr ClusterId no_cluster = std::numeric_limits<ClusterId>::max();
inline constexpr ClusterId max_clusters = std::numeric_limits<std::int32_t>::max();
inline constexpr Count max_items = Count{1} << 63;

}  // namespace clustcmp

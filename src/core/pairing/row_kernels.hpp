#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/table/row_view.hpp"
#include "core/table/narrow_kernels.hpp"

// Vector loops that rate the cells of a row and find the best of them.
namespace clustcmp {

/// Writes by how much each byte exceeds its threshold plus `offset`, or 0. Returns the largest value written.
std::uint8_t rate_by_excess(NarrowSpan bytes, const std::uint8_t* thresholds, std::uint8_t offset,
                            std::uint8_t* ratings);

/// Writes each byte that exceeds its threshold, or equals it while `row` is before its holder, and 0 for any
/// other. Returns the largest value written.
std::uint8_t rate_against_offers(NarrowSpan bytes, const std::uint8_t* thresholds, const ClusterId* holders,
                                 ClusterId row, std::uint8_t* ratings);

/// Like rate_by_excess, for a row's listed cells and with order keys as ratings. Returns whether any is above
/// 0.
template <class Weight>
bool rate_listed(const RowView<Weight>& row, const Weight* thresholds, Weight offset, std::int64_t* ratings);

inline constexpr std::size_t frontier_lanes = 4;

/// The state of a shortest-path search, in arrays by column.
struct Frontier {
  const double* duals;      // infinite for a column that the search has passed
  const double* if_paired;  // infinite for a paired column, and 0 for a free one
  double* distances;
  double* parents;    // the row that each distance comes from
  std::size_t width;  // a multiple of frontier_lanes
};

struct Nearest {
  double distance;
  ClusterId column;
};

/// Lowers each column's distance to base + dual - weight, if that is less. Returns the first of the nearest
/// columns, or of the free ones among them if there are any.
[[nodiscard]] Nearest advance_frontier(const Frontier& frontier, const double* weights, double base,
                                       ClusterId row);

/// Finds the highest ratings of a row without sorting it. Rating is std::uint8_t or std::int64_t.
template <class Rating>
class TopRatings {
 public:
  /// Room for the next row's ratings, none of which may be negative.
  [[nodiscard]] Rating* ratings(std::size_t count);

  /// The places of the highest positive ratings, in no order: all, or from `wanted` to twice as many. Among
  /// equals, those from `first` onwards come first. Valid until the next call.
  [[nodiscard]] std::span<const ClusterId> highest(std::size_t wanted, std::size_t first);

 private:
  [[nodiscard]] Rating threshold_for(std::size_t wanted);

  std::size_t count_ = 0;
  std::vector<Rating> ratings_;
  std::vector<Rating> maxima_;
  std::vector<ClusterId> above_;
  std::vector<ClusterId> tied_;
};

}  // namespace clustcmp

#include "core/pairing/row_kernels.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "clustcmp/core/base/range.hpp"
#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pairing/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clustcmp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t prefetched_bytes = 1024;

/// Stores `rate(tag, i)` for each vector of a row, then for each byte left over. Returns the largest.
template <class Rate>
HWY_INLINE std::uint8_t rate_bytes(NarrowSpan bytes, std::uint8_t* ratings, Rate rate) {
  const hn::ScalableTag<std::uint8_t> tag;
  auto largest = Zero(tag);
  std::size_t i = 0;
  for (; i + Lanes(tag) <= bytes.size(); i += Lanes(tag)) {
    __builtin_prefetch(bytes.data() + i + prefetched_bytes);
    const auto rated = rate(tag, i);
    StoreU(rated, tag, ratings + i);
    largest = Max(largest, rated);
  }
  HWY_ALIGN std::uint8_t lanes[MaxLanes(tag)];
  Store(largest, tag, lanes);
  std::uint8_t result = 0;
  for (const std::uint8_t lane : lanes) result = HWY_MAX(result, lane);
  for (; i < bytes.size(); ++i) {
    ratings[i] = GetLane(rate(hn::CappedTag<std::uint8_t, 1>(), i));
    result = HWY_MAX(result, ratings[i]);
  }
  return result;
}

std::uint8_t rate_by_excess(NarrowSpan bytes, const std::uint8_t* thresholds, std::uint8_t offset,
                            std::uint8_t* ratings) {
  return rate_bytes(bytes, ratings, [=](auto tag, std::size_t i) HWY_ATTR {
    return SaturatedSub(LoadU(tag, &bytes[i]), SaturatedAdd(LoadU(tag, thresholds + i), Set(tag, offset)));
  });
}

std::uint8_t rate_against_offers(NarrowSpan bytes, const std::uint8_t* thresholds, const ClusterId* holders,
                                 ClusterId row, std::uint8_t* ratings) {
  return rate_bytes(bytes, ratings, [=](auto tag, std::size_t i) HWY_ATTR {
    const auto cells = LoadU(tag, &bytes[i]);
    const auto threshold = LoadU(tag, thresholds + i);
    const auto winners = IfThenZeroElse(Eq(SaturatedSub(cells, threshold), Zero(tag)), cells);
    const auto ties = IfThenElseZero(Eq(cells, threshold), cells);
    if (AllTrue(tag, Eq(ties, Zero(tag)))) return winners;
    std::uint8_t wins_tie[MaxLanes(decltype(tag)())];
    for (std::size_t lane = 0; lane < Lanes(tag); ++lane) wins_tie[lane] = row < holders[i + lane] ? 0xFF : 0;
    return Or(winners, And(ties, LoadU(tag, wins_tie)));
  });
}

template <class Weight>
bool rate_listed(const RowView<Weight>& row, const Weight* __restrict thresholds, Weight offset,
                 std::int64_t* __restrict ratings) {
  const Weight* const weights = row.weights.data();
  const ClusterId* const columns = row.columns.data();
  const std::size_t count = row.columns.size();
  const auto rate_all = [&](auto threshold_at) HWY_ATTR {
    std::int64_t any = 0;
    for (std::size_t i = 0; i < count; ++i) {
      // Both a double and a wrapped count have their sign in the top bit.
      const auto gain =
          __builtin_bit_cast(std::int64_t, HWY_MAX(weights[i], offset) - offset - threshold_at(i));
      any |= ratings[i] = HWY_MAX(gain, 0);
    }
    return any != 0;
  };
  if (count > 0 && columns[count - 1] == count - 1)
    return rate_all([&](std::size_t i) HWY_ATTR { return thresholds[i]; });
  return rate_all([&](std::size_t i) HWY_ATTR { return thresholds[columns[i]]; });
}

Nearest advance_frontier(const Frontier& frontier, const double* weights, double base, ClusterId row) {
  const hn::CappedTag<double, frontier_lanes> tag;
  const auto [duals, if_paired, distances, parents, width] = frontier;
  auto nearest = Inf(tag);
  auto nearest_free = Inf(tag);
  for (std::size_t i = 0; i < width; i += Lanes(tag)) {
    const auto known = LoadU(tag, distances + i);
    const auto offered = Add(Set(tag, base), Sub(LoadU(tag, duals + i), LoadU(tag, weights + i)));
    StoreU(IfThenElse(Lt(offered, known), Set(tag, row), LoadU(tag, parents + i)), tag, parents + i);
    const auto distance = Min(known, offered);
    StoreU(distance, tag, distances + i);
    nearest = Min(nearest, distance);
    nearest_free = Min(nearest_free, Add(distance, LoadU(tag, if_paired + i)));
  }
  nearest = MinOfLanes(tag, nearest);
  const bool is_free = !AllFalse(tag, Eq(nearest, nearest_free));
  for (std::size_t i = 0;; i += Lanes(tag)) {
    const auto distance = LoadU(tag, distances + i);
    const auto lane =
        FindFirstTrue(tag, Eq(is_free ? Add(distance, LoadU(tag, if_paired + i)) : distance, nearest));
    if (lane >= 0) return {GetLane(nearest), static_cast<ClusterId>(i + lane)};
  }
}

/// Group g holds the ratings at g, g + groups, ... Reads up to a vector past `count`.
template <class Rating>
void find_group_maxima(const Rating* ratings, std::size_t count, std::span<Rating> maxima) {
  const hn::ScalableTag<Rating> tag;
  for (std::size_t group = 0; group < maxima.size(); group += Lanes(tag)) {
    auto largest = Zero(tag);
    for (std::size_t i = group; i < count; i += maxima.size())
      largest = Max(largest, LoadU(tag, ratings + i));
    StoreU(largest, tag, &maxima[group]);
  }
}

/// A bit for each of 64 ratings that exceeds `threshold`.
template <class Rating>
HWY_INLINE std::uint64_t bits_above(const Rating* ratings, Rating threshold) {
  const hn::ScalableTag<Rating> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += Lanes(tag)) {
    std::uint64_t part = 0;
    StoreMaskBits(tag, Gt(LoadU(tag, ratings + i), Set(tag, threshold)),
                  reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

/// Appends the places from `begin` to `end` whose rating is above `threshold`, and those at it until there
/// are `wanted` of these. Reads up to 64 ratings past `end`.
template <class Rating>
void collect(const Rating* ratings, std::size_t begin, std::size_t end, Rating threshold, std::size_t wanted,
             std::vector<ClusterId>& above, std::vector<ClusterId>& tied) {
  for (std::size_t block = begin; block < end; block += 64) {
    const bool wants_ties = threshold > 0 && tied.size() < wanted;
    std::uint64_t bits = bits_above<Rating>(ratings + block, threshold - wants_ties);
    if (end - block < 64) bits &= (std::uint64_t{1} << (end - block)) - 1;
    for (; bits != 0; bits &= bits - 1) {
      const auto place = static_cast<ClusterId>(block + std::countr_zero(bits));
      (ratings[place] > threshold ? above : tied).push_back(place);
    }
  }
}

}  // namespace clustcmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp {

std::uint8_t rate_by_excess(NarrowSpan bytes, const std::uint8_t* thresholds, std::uint8_t offset,
                            std::uint8_t* ratings) {
  return CLUSTCMP_BEST(rate_by_excess)(bytes, thresholds, offset, ratings);
}

std::uint8_t rate_against_offers(NarrowSpan bytes, const std::uint8_t* thresholds, const ClusterId* holders,
                                 ClusterId row, std::uint8_t* ratings) {
  return CLUSTCMP_BEST(rate_against_offers)(bytes, thresholds, holders, row, ratings);
}

template <class Weight>
bool rate_listed(const RowView<Weight>& row, const Weight* thresholds, Weight offset, std::int64_t* ratings) {
  return CLUSTCMP_BEST(rate_listed<Weight>)(row, thresholds, offset, ratings);
}

Nearest advance_frontier(const Frontier& frontier, const double* weights, double base, ClusterId row) {
  return CLUSTCMP_BEST(advance_frontier)(frontier, weights, base, row);
}

template <class Rating>
Rating* TopRatings<Rating>::ratings(std::size_t count) {
  constexpr std::size_t padding = 64;
  if (count == count_ && !ratings_.empty()) return ratings_.data();
  count_ = count;
  if (ratings_.size() < count + padding) ratings_.resize(count + padding);
  std::fill_n(&ratings_[count], padding, 0);
  return ratings_.data();
}

/// A rating that at least `wanted` reach, and seldom many more exceed.
template <class Rating>
Rating TopRatings<Rating>::threshold_for(std::size_t wanted) {
  // Whole vectors of the widest kind, so that the result is the same on every machine.
  constexpr std::size_t lanes = 32 / sizeof(Rating);
  maxima_.resize(divide_up(2 * wanted, lanes) * lanes);
  CLUSTCMP_BEST(find_group_maxima<Rating>)(ratings_.data(), count_, maxima_);
  std::nth_element(maxima_.begin(), maxima_.begin() + wanted - 1, maxima_.end(), std::greater());
  return maxima_[wanted - 1];
}

template <class Rating>
std::span<const ClusterId> TopRatings<Rating>::highest(std::size_t wanted, std::size_t first) {
  const Rating threshold = threshold_for(wanted);
  above_.clear();
  tied_.clear();
  CLUSTCMP_BEST(collect<Rating>)(ratings_.data(), first, count_, threshold, wanted, above_, tied_);
  CLUSTCMP_BEST(collect<Rating>)(ratings_.data(), 0, first, threshold, wanted, above_, tied_);
  if (above_.size() > 2 * wanted) {
    const auto rank = [&](ClusterId place) { return std::tuple(-ratings_[place], place < first, place); };
    std::ranges::nth_element(above_, above_.begin() + wanted, {}, rank);
    above_.resize(wanted);
  }
  const std::size_t missing = wanted - std::min(wanted, above_.size());
  above_.insert(above_.end(), tied_.begin(), tied_.begin() + std::min(missing, tied_.size()));
  return above_;
}

template bool rate_listed(const RowView<Count>&, const Count*, Count, std::int64_t*);
template bool rate_listed(const RowView<double>&, const double*, double, std::int64_t*);
template class TopRatings<std::uint8_t>;
template class TopRatings<std::int64_t>;

}  // namespace clustcmp
#endif

#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "clustcmp/core/pairing/pairing.hpp"

// What all the pairings need of a row's cells.
namespace clustcmp {

/// A row with at most this many bytes and listed cells is simply read again whenever it is needed.
inline constexpr std::size_t short_row_limit = 32;

/// Arrays of up to this many clusters stay in the processor's cache.
inline constexpr ClusterId cached_clusters = 1 << 15;

template <class Weight>
[[nodiscard]] std::size_t stored_cells(const RowView<Weight>& row) {
  return row.narrow.size() + row.columns.size();
}

/// GCC drops calls to a function that only prefetches, so every such function is always inlined.
template <class T>
[[gnu::always_inline]] inline void prefetch(const Buffer<T>& buffer, std::size_t index) {
  __builtin_prefetch(buffer.data() + index);
}

/// A cell of some row, or none.
template <class Weight>
struct Choice {
  Weight weight{};
  ClusterId column = no_cluster;
};

/// The row's earliest cell for which `accepts(column, weight)` holds.
template <class Weight, class Accepts>
[[nodiscard, gnu::always_inline]] inline Choice<Weight> first_choice(const RowView<Weight>& row,
                                                                     Accepts accepts) {
  Choice<Weight> best;
  // Which cell is best cannot be predicted, so this is written without branches.
  const auto consider = [&](ClusterId column, Weight weight) {
    const bool better = (weight > best.weight) & accepts(column, weight);
    best.column ^= (best.column ^ column) & -static_cast<ClusterId>(better);
    best.weight = std::max(best.weight, weight * better);
  };
  for (std::size_t i = 0; i < row.columns.size(); ++i) consider(row.columns[i], row.weights[i]);
  for (ClusterId column = 0; column < row.narrow.size(); ++column) consider(column, row.narrow[column]);
  return best;
}

template <class Weight>
[[nodiscard, gnu::always_inline]] inline Choice<Weight> first_choice(const RowView<Weight>& row) {
  return first_choice(row, [](ClusterId /*column*/, Weight /*weight*/) { return true; });
}

/// An integer that orders as the weight does: so do the bits of a double that is not negative.
template <class Weight>
[[nodiscard]] std::uint64_t order_key(Weight weight) {
  return std::bit_cast<std::uint64_t>(weight);
}

template <class Weight>
[[nodiscard]] std::uint8_t clipped_to_byte(Weight weight) {
  return static_cast<std::uint8_t>(std::min<Weight>(weight, max_narrow));
}

/// What weights are added up in: millions of real ones need spare digits.
template <class Weight>
using Total = std::conditional_t<std::is_integral_v<Weight>, Weight, long double>;

template <class Weight>
[[nodiscard]] Pairing<Weight> make_pairing(Buffer<ClusterId> column_of_row, Total<Weight> weight) {
  const auto pairs = column_of_row.size() - std::ranges::count(column_of_row, no_cluster);
  return {std::move(column_of_row), static_cast<Weight>(weight), static_cast<ClusterId>(pairs)};
}

/// Reports progress each time that another million or so cells have been read.
class WorkMeter {
 public:
  WorkMeter(const Execution& execution, std::string_view stage, std::uint64_t total)
      : execution_(execution), progress_{stage, 0, total} {}

  void set_done(std::uint64_t done) { progress_.done = done; }
  void count(std::size_t cells) {
    unreported_ += cells + 1;
    if (unreported_ < cells_per_report) return;
    unreported_ = 0;
    execution_.report(progress_);
  }

 private:
  static constexpr std::size_t cells_per_report = 1 << 20;

  const Execution& execution_;
  Progress progress_;
  std::size_t unreported_ = 0;
};

}  // namespace clustcmp

// Sums over cluster sizes and over cell counts. Most values are small and recur, so they are tallied first.

#include <array>

#include "clustcmp/core/base/radix_sort.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t tallied_values = 2000;
constexpr std::size_t task_bytes = std::size_t{4} << 20;

/// Calls `visit(value, times)` so that the times add up to how often each value but 0 occurs.
template <class T, class Visit>
void tally(std::span<const T> values, Visit visit) {
  // Several counters a value, so that a run of one value does not wait on one counter.
  constexpr std::size_t ways = 4;
  constexpr std::size_t way_size = sizeof(T) == 1 ? max_narrow + 1 : tallied_values;
  const std::size_t limit = sizeof(T) == 1 ? way_size : std::min(values.size(), way_size);
  std::array<std::array<std::uint32_t, way_size>, ways> tallies;
  for (auto& way : tallies) std::fill_n(way.begin(), limit, 0);
  const auto add = [&](std::size_t way, Count value) {
    if (value < limit) {
      ++tallies[way][value];
    } else {
      visit(value, 1);
    }
  };
  std::size_t i = 0;
  for (; i + ways <= values.size(); i += ways) {
    add(0, values[i]);
    add(1, values[i + 1]);
    add(2, values[i + 2]);
    add(3, values[i + 3]);
  }
  for (; i < values.size(); ++i) add(0, values[i]);
  for (Count value = 1; value < limit; ++value) {
    std::uint32_t times = 0;
    for (const auto& way : tallies) times += way[value];
    if (times != 0) visit(value, times);
  }
}

/// Sums over sets of items: the clusters of a side, or the cells.
struct SetSums {
  PairCount pairs = 0;
  PreciseSum surprises;

  void add(Count size, std::uint32_t times, Count items) {
    pairs += pairs_among(size) * times;
    surprises += real(size * times) * surprise(size, items);
  }
  void operator+=(const SetSums& other) {
    pairs += other.pairs;
    surprises += other.surprises;
  }
  [[nodiscard]] double entropy(Count items) const { return surprises.value() / real(items); }
};

template <class T>
SetSums sum_values(std::span<const T> values, Count items, const Execution& execution) {
  if (values.empty()) return {};
  return sum_ranges(values.size(), task_bytes / sizeof(T), execution,
                    [&](std::size_t begin, std::size_t end) {
                      SetSums sums;
                      tally(values.subspan(begin, end - begin),
                            [&](Count size, std::uint32_t times) { sums.add(size, times, items); });
                      return sums;
                    });
}

}  // namespace

SideSizes sum_sizes(std::span<const Count> sizes, Count items) {
  Buffer<SizeGroup> tallied;
  tally(sizes, [&](Count size, ClusterId clusters) { tallied.push_back({size, clusters}); });
  radix_sort(tallied, [](const SizeGroup& group) { return group.size; });

  std::vector<SizeGroup> groups;
  for (const SizeGroup& group : tallied) {
    if (groups.empty() || groups.back().size != group.size) groups.push_back({group.size, 0});
    groups.back().clusters += group.clusters;
  }
  SetSums sums;
  for (const SizeGroup& group : groups) sums.add(group.size, group.clusters, items);
  return {std::move(groups), sums.pairs, sums.entropy(items)};
}

CountSums sum_counts(const Table& table, const Execution& execution) {
  const MatrixArrays<Count>& arrays = table.counts().arrays();
  SetSums sums = sum_values<std::uint8_t>(arrays.narrow, table.items(), execution);
  sums += sum_values<Count>(arrays.weights, table.items(), execution);
  return {sums.pairs, sums.entropy(table.items())};
}

}  // namespace clustcmp

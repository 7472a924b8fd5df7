#include "report/page/differences.hpp"

#include <algorithm>

#include "clustcmp/core/base/precise.hpp"

namespace clustcmp::page {
namespace {

constexpr std::size_t shown_scattered = 10;
constexpr std::size_t shown_unpaired = 6;
constexpr std::size_t shown_parts = 4;

/// Keeps the `most` largest values in descending order, the earlier first among equals.
template <class T, class Size>
void keep_largest(std::vector<T>& kept, std::size_t most, const T& value, Size T::*size) {
  if (kept.size() == most && value.*size <= kept.back().*size) return;
  kept.insert(std::ranges::upper_bound(kept, value.*size, std::greater(), size), value);
  if (kept.size() > most) kept.pop_back();
}

/// Each cluster's size times the entropy of its parts, for both sides.
std::array<Buffer<double>, 2> scatter_by_cluster(const Table& table, const Sides& sides) {
  std::array<double, max_narrow + 1> small_logs{};
  for (Count count = 1; count <= max_narrow; ++count) small_logs[count] = std::log(count);
  const auto log_of = [&](Count count) { return count <= max_narrow ? small_logs[count] : std::log(count); };

  std::array<Buffer<double>, 2> size_logs;
  std::array<Buffer<double>, 2> scatter;
  for (const int side : {0, 1}) {
    size_logs[side].resize(sides[side].clusters());
    std::ranges::transform(sides[side].sizes, size_logs[side].begin(), log_of);
    scatter[side].assign(sides[side].clusters(), 0);
  }
  const auto add = [&](int side, ClusterId cluster, Count count, double count_log) {
    const Count size = sides[side].sizes[cluster];
    scatter[side][cluster] +=
        real(count) * (count > size / 2 ? surprise(count, size) : size_logs[side][cluster] - count_log);
  };
  for_each_cell(table, [&](ClusterId row, ClusterId column, Count count) {
    const double count_log = log_of(count);
    add(0, row, count, count_log), add(1, column, count, count_log);
  });
  return scatter;
}

SideDifferences choose_clusters(const Side& side, std::span<const double> scatter, Count items) {
  PreciseSum total;
  for (const double part : scatter) total += part;
  SideDifferences chosen{total.value() / real(items)};
  std::vector<Part> unpaired;
  for (ClusterId cluster = 0; cluster < side.clusters(); ++cluster) {
    if (scatter[cluster] > 0) {
      keep_largest(chosen.most_scattered, shown_scattered, {cluster, scatter[cluster] / total.value()},
                   &Spread::share);
    }
    if (side.partners[cluster] != no_cluster) continue;
    ++chosen.unpaired, chosen.unpaired_items += side.sizes[cluster];
    keep_largest(unpaired, shown_unpaired, {cluster, side.sizes[cluster]}, &Part::items);
  }
  for (const Part& part : unpaired) chosen.largest_unpaired.push_back({part.other, 0});
  return chosen;
}

/// Collects the parts of one side's chosen clusters.
class PartCollector {
 public:
  PartCollector(SideDifferences& chosen, ClusterId clusters) : is_chosen_(clusters) {
    for (auto* spreads : {&chosen.most_scattered, &chosen.largest_unpaired}) {
      for (Spread& spread : *spreads) spreads_.push_back(&spread), is_chosen_[spread.cluster] = true;
    }
  }

  void add(ClusterId cluster, const Part& part) {
    if (!is_chosen_[cluster]) return;
    for (Spread* spread : spreads_) {
      if (spread->cluster != cluster) continue;
      ++spread->parts;
      keep_largest(spread->largest_parts, shown_parts, part, &Part::items);
    }
  }

 private:
  std::vector<bool> is_chosen_;
  std::vector<Spread*> spreads_;
};

}  // namespace

std::array<SideDifferences, 2> find_differences(const Table& table, const Sides& sides) {
  const auto scatter = scatter_by_cluster(table, sides);
  std::array differences{choose_clusters(sides[0], scatter[0], table.items()),
                         choose_clusters(sides[1], scatter[1], table.items())};
  PartCollector rows(differences[0], table.rows());
  PartCollector columns(differences[1], table.columns());
  for_each_cell(table, [&](ClusterId row, ClusterId column, Count count) {
    rows.add(row, {column, count}), columns.add(column, {row, count});
  });
  return differences;
}

}  // namespace clustcmp::page

#include "clustcmp/core/indices/clusters.hpp"

#include <algorithm>

#include "clustcmp/core/base/radix_sort.hpp"

namespace clustcmp {

BySide<SideScores> cluster_scores(const Table& table) {
  std::array<double, max_narrow + 1> small_logs{};
  for (Count count = 1; count <= max_narrow; ++count) small_logs[count] = std::log(count);
  const auto log_of = [&](Count count) { return count <= max_narrow ? small_logs[count] : std::log(count); };

  const BySide<std::span<const Count>> sizes{table.row_sizes(), table.column_sizes()};
  BySide<Buffer<double>> size_logs;
  BySide<SideScores> sides;
  for (const int side : {0, 1}) {
    size_logs[side].resize(sizes[side].size());
    std::ranges::transform(sizes[side], size_logs[side].begin(), log_of);
    sides[side].clusters.resize(sizes[side].size());
  }
  const double per_item = 1 / real(table.items());
  const auto add = [&](int side, ClusterId cluster, const Part& part, double part_log) {
    ClusterScore& score = sides[side].clusters[cluster];
    const Count size = sizes[side][cluster];
    // A difference of logarithms is quick, but cancels where the part is most of a large cluster.
    const bool cancels = size > max_narrow && part.items > size / 2;
    const double size_log = size <= max_narrow ? small_logs[size] : size_logs[side][cluster];
    score.vi += real(part.items) * per_item * (cancels ? surprise(part.items, size) : size_log - part_log);
    score.best = part.items > score.overlap ? part.other : score.best;
    score.overlap = std::max(score.overlap, part.items);
    ++score.parts;
    score.shares_another |= part.items < sizes[1 - side][part.other] ? 1 : 0;
  };
  constexpr std::size_t lookahead = 16;  // in a sparse table, each cell's column would miss the cache
  const Buffer<ClusterId>& listed = table.counts().arrays().columns;
  table.for_each_cell([&, ahead = lookahead](ClusterId row, ClusterId column, Count count) mutable {
    if (ahead < listed.size()) __builtin_prefetch(&sides[1].clusters[listed[ahead++]]);
    const double count_log = log_of(count);
    add(0, row, {column, count}, count_log);
    add(1, column, {row, count}, count_log);
  });
  for (SideScores& side : sides) {
    PreciseSum total;
    for (const ClusterScore& score : side.clusters) total += score.vi;
    side.vi = total.value();
  }
  return sides;
}

Buffer<SideCluster> by_largest_vi(const BySide<SideScores>& scores) {
  struct Ranked {
    std::uint64_t key;
    SideCluster cluster;
  };
  Buffer<Ranked> ranked;
  for (const std::uint32_t side : {0, 1}) {
    for (ClusterId cluster = 0; cluster < scores[side].clusters.size(); ++cluster)
      ranked.push_back(
          {~std::bit_cast<std::uint64_t>(scores[side].clusters[cluster].vi.value()), {side, cluster}});
  }
  radix_sort(ranked, [](const Ranked& entry) { return entry.key; });
  Buffer<SideCluster> order(ranked.size());
  std::ranges::transform(ranked, order.begin(), &Ranked::cluster);
  return order;
}

std::string_view change_of(const ClusterScore& score, std::size_t side) {
  const bool has_several = score.parts > 1;
  if (has_several == (score.shares_another != 0)) return has_several ? "mixed" : "same";
  return has_several == (side == 0) ? "split" : "merged";
}

BySide<PartsByCluster> largest_parts(const Table& table, const BySide<std::vector<ClusterId>>& chosen,
                                     std::size_t most) {
  BySide<std::vector<bool>> is_chosen{std::vector<bool>(table.rows()), std::vector<bool>(table.columns())};
  for (const int side : {0, 1}) {
    for (const ClusterId cluster : chosen[side]) is_chosen[side][cluster] = true;
  }
  BySide<PartsByCluster> parts;
  const auto offer = [&](std::vector<Part>& kept, const Part& part) {
    kept.insert(std::ranges::upper_bound(kept, part.items, std::greater(), &Part::items), part);
    if (kept.size() > most) kept.pop_back();
  };
  table.for_each_cell([&](ClusterId row, ClusterId column, Count count) {
    if (is_chosen[0][row]) offer(parts[0][row], {column, count});
    if (is_chosen[1][column]) offer(parts[1][column], {row, count});
  });
  return parts;
}

BySide<Buffer<ClusterId>> partners_of(const Table& table, const Pairing<Count>& pairing) {
  Buffer<ClusterId> row_of_column(table.columns(), no_cluster);
  for (ClusterId row = 0; row < table.rows(); ++row) {
    if (pairing.column_of_row[row] != no_cluster) row_of_column[pairing.column_of_row[row]] = row;
  }
  return {pairing.column_of_row, std::move(row_of_column)};
}

ClusterOverlap overlap_of(const Table& table, ClusterId row, ClusterId column) {
  const Count row_size = row == no_cluster ? 0 : table.row_sizes()[row];
  const Count column_size = column == no_cluster ? 0 : table.column_sizes()[column];
  const Count items = row == no_cluster || column == no_cluster ? 0 : table.row(row).at(column);
  return {items, {row_size, column_size}, real(items) / real(row_size - items + column_size)};
}

}  // namespace clustcmp

#include "clustcmp/core/indices/clusters.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "clustcmp/core/indices/comparison.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

using PlainParts = std::vector<std::pair<ClusterId, Count>>;

/// All parts of a cluster, by descending size and then by label.
PlainParts sorted_parts(const CellMap& cells, int side, ClusterId cluster) {
  PlainParts parts;
  for (const auto& [place, count] : cells) {
    const auto [own, other] = side == 0 ? place : std::pair(place.second, place.first);
    if (own == cluster) parts.emplace_back(other, count);
  }
  std::ranges::stable_sort(parts, std::greater(), &PlainParts::value_type::second);
  return parts;
}

double plain_vi(const PlainParts& parts, Count items) {
  long double size = 0;
  for (const auto& [other, count] : parts) size += count;
  long double sum = 0;
  for (const auto& [other, count] : parts) sum += count * std::log(size / count);
  return static_cast<double>(sum / items);
}

/// Sparse and full ones, with counts that tie often, pass a byte, or add up to nearly max_items.
std::vector<Table> varied_tables() {
  std::mt19937_64 random(1);
  std::vector<Table> tables;
  for (const double fill : {0.05, 0.3, 1.0}) {
    for (const Count largest : {Count{2}, Count{600}, max_items / 2000}) {
      tables.push_back(table_of(random_cells(random, 30, 45, fill, largest)));
    }
  }
  return tables;
}

TEST(ClusterScores, AreThoseOfEachClustersParts) {
  for (const Table& table : varied_tables()) {
    const CellMap cells = cells_of(table.counts());
    const auto sides = cluster_scores(table);
    for (const int side : {0, 1}) {
      ASSERT_EQ(sides[side].clusters.size(), side == 0 ? table.rows() : table.columns());
      for (ClusterId cluster = 0; cluster < sides[side].clusters.size(); ++cluster) {
        const ClusterScore& score = sides[side].clusters[cluster];
        const PlainParts parts = sorted_parts(cells, side, cluster);
        EXPECT_EQ(score.parts, parts.size());
        EXPECT_EQ(std::pair(score.best, score.overlap), parts[0]);
        EXPECT_NEAR(score.vi.value(), plain_vi(parts, table.items()), 1e-12 * score.vi.value());
      }
    }
    Comparison comparison(table);
    EXPECT_NEAR(sides[0].vi, comparison.information().split, 1e-12);
    EXPECT_NEAR(sides[1].vi, comparison.information().merge, 1e-12);
  }
}

TEST(ClusterScores, NoticeOneStrayItemInAHugeCluster) {
  constexpr Count most = Count{1} << 62;
  const auto sides = cluster_scores(table_of({{{0, 0}, most}, {{0, 1}, 1}}));
  EXPECT_NEAR(sides[0].vi * most, 1 + 62 * std::log(2), 1e-12);
  EXPECT_EQ(sides[1].vi, 0);
}

TEST(ClusterScores, TieWhateverTheOrderOfTheParts) {
  std::array<Count, 5> parts{1, 2, 3, 7, 400};
  CellMap cells;
  for (Key row = 0; std::ranges::next_permutation(parts).found; ++row) {
    for (Key column = 0; column < std::ssize(parts); ++column) cells[{row, column}] = parts[column];
  }
  const Buffer<ClusterScore> rows = cluster_scores(table_of(cells))[0].clusters;
  for (const ClusterScore& row : rows) EXPECT_EQ(row.vi.value(), rows[0].vi.value());
}

TEST(ClusterScores, LargestPartsAreKeptForTheChosenAlone) {
  constexpr std::size_t most = 3;
  for (const Table& table : varied_tables()) {
    const BySide<std::vector<ClusterId>> chosen{{{4, 0, 4}, {table.columns() - 1, 1}}};
    const auto found = largest_parts(table, chosen, most);
    for (const int side : {0, 1}) {
      EXPECT_EQ(found[side].size(), 2U);
      for (const ClusterId cluster : chosen[side]) {
        PlainParts expected = sorted_parts(cells_of(table.counts()), side, cluster);
        expected.resize(std::min(most, expected.size()));
        PlainParts parts;
        for (const Part& part : found[side].at(cluster)) parts.emplace_back(part.other, part.items);
        EXPECT_EQ(parts, expected);
      }
    }
  }
}

TEST(ClusterScores, PartnersAndTheirOverlaps) {
  const Table table = table_of({{{0, 0}, 1}, {{0, 2}, 6}, {{1, 1}, 3}, {{1, 2}, 1}, {{2, 2}, 2}});
  const auto partners = partners_of(table, heaviest_pairing(table.counts()));
  EXPECT_EQ(partners[0], (Buffer<ClusterId>{2, 1, no_cluster}));
  EXPECT_EQ(partners[1], (Buffer<ClusterId>{no_cluster, 1, 0}));

  const auto figures = [&](ClusterId row, ClusterId column) {
    const ClusterOverlap overlap = overlap_of(table, row, column);
    return std::tuple(overlap.items, overlap.sizes[0], overlap.sizes[1], overlap.jaccard);
  };
  EXPECT_EQ(figures(0, 2), std::tuple(6U, 7U, 9U, 0.6));
  EXPECT_EQ(figures(2, 0), std::tuple(0U, 2U, 1U, 0.0));
  EXPECT_EQ(figures(2, no_cluster), std::tuple(0U, 2U, 0U, 0.0));
  EXPECT_EQ(figures(no_cluster, 0), std::tuple(0U, 0U, 1U, 0.0));
}

}  // namespace
}  // namespace clustcmp::testing

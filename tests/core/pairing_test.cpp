#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "clustcmp/core/base/error.hpp"
#include "core/pairing/contested.hpp"
#include "support/pairings.hpp"

namespace clustcmp::testing {
namespace {

TEST(Pairings, PassTheCheckersOnRandomTablesOfEveryShape) {
  std::mt19937_64 random(1);
  constexpr std::array<Count, 6> largest{1, 3, 20, 300, 100'000, Count{1} << 44};
  constexpr std::array scales{0.1, 1.0, 1e-200, 1e200, 1.0 / 3};
  for (std::size_t draw = 0; draw < 420; ++draw) {
    SCOPED_TRACE(draw);
    const ClusterId rows = random() % (8 << draw % 7);
    const ClusterId columns = random() % (8 << random() % 7);
    const Count fill = 1 + random() % 100;
    const auto rule = [&](Count, Count) {
      return random() % 100 < fill ? 1 + random() % largest[draw % 6] : 0;
    };
    expect_checked_in_both_types(full_matrix(rows, columns, rule), scales[draw % 5]);
  }
}

TEST(Pairings, PassTheCheckersOnFullTablesBuiltToHurt) {
  std::mt19937_64 random(2);
  const std::map<std::string, CellRule> rules{
      {"equal bytes", [](Count, Count) { return 7; }},
      {"equal large counts", [](Count, Count) { return 7000; }},
      {"products", [](Count i, Count j) { return (i + 1) * (j + 1); }},
      {"noisy products", [&](Count i, Count j) { return (i + 1) * (j + 1) / 64 + random() % 4; }},
      {"sums", [](Count i, Count j) { return 300 + i + j; }},
      {"equal rows", [](Count, Count j) { return 200 + j; }},
      {"triangle", [](Count i, Count j) { return i >= j; }},
      {"later rows propose first", [](Count i, Count j) { return j == 0 ? 250 + i : 255; }},
  };
  for (const auto& [name, rule] : rules) {
    for (const auto& [rows, columns] : {std::pair(250, 250), {60, 300}, {300, 70}, {90, 101}}) {
      SCOPED_TRACE(name + " in " + std::to_string(rows) + " rows");
      expect_checked_in_both_types(full_matrix(rows, columns, rule));
    }
  }
}

TEST(Pairings, PassTheCheckersOnLargeSparseTables) {
  std::mt19937_64 random(3);
  const auto scattered = [&](ClusterId rows, ClusterId columns, Count least, Count spread) {
    return sparse_matrix(rows, columns, [&](ClusterId row) {
      RowCells cells;
      const std::size_t count = row == 5 ? columns / 4 : random() % 7;  // one row is a giant
      while (cells.size() < count) cells[random() % columns] = least + random() % spread;
      return cells;
    });
  };
  expect_checked_in_both_types(scattered(34'000, 34'000, 1, 1));       // all cells tie
  expect_checked_in_both_types(scattered(34'000, 200'000, 1, 3));      // most columns have one cell
  expect_checked_in_both_types(scattered(5000, 5000, 100'000, 1000));  // long paths, few ties
}

TEST(Pairings, LeaveOutTheSpareLeavesOfLargeClusters) {
  constexpr ClusterId clusters = 40'000;
  constexpr ClusterId large = 20;
  std::mt19937_64 random(13);
  const auto count = [&] { return random() % 500 == 0 ? 2 + random() % 300 : 1; };
  CellMap cells = random_cells(random, large, large, 0.3, 3);
  for (ClusterId leaf = large; leaf < clusters; ++leaf) {
    cells[{leaf, random() % large}] = count();
    cells[{random() % large, leaf}] = count();
    if (leaf % 1'000 == 0) cells[{leaf, random() % clusters}] = 1;
  }
  const Matrix<Count> matrix = matrix_of(cells, clusters, clusters);
  expect_checked_in_both_types(matrix);
  EXPECT_LT(contested_part(matrix).value().matrix.arrays().columns.size(), cells.size() / 50);
}

TEST(Pairings, OptimalBeatsGreedyOnDiagonalBlocks) {
  const auto blocks = sparse_matrix(50'000, 50'000, [](ClusterId row) {
    return row % 2 == 0 ? RowCells{{row, 5}, {row + 1, 4}} : RowCells{{row - 1, 4}};
  });
  EXPECT_EQ(expect_checked_pairings(blocks), 200'000);
  EXPECT_EQ(greedy_pairing(blocks).weight, 125'000);
}

TEST(Pairings, OptimalFollowsAShuffledChainToItsEnd) {
  constexpr ClusterId length = 20'000;
  std::vector<ClusterId> order(length);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(4));
  std::vector<RowCells> rows(length);
  for (ClusterId link = 0; link < length; ++link) {
    rows[order[link]] = {{order[link], 1}, {order[std::min(link + 1, length - 1)], 1}};
  }
  EXPECT_EQ(expect_checked_pairings(sparse_matrix(length, length, [&](ClusterId row) { return rows[row]; })),
            length);
}

TEST(Pairings, TiesGoToTheEarlierRowThenColumn) {
  const auto matrix = matrix_of({{{0, 0}, 2}, {{0, 1}, 2}, {{1, 0}, 2}}, 2, 2);
  EXPECT_EQ(stable_pairing(matrix).column_of_row, (Buffer<ClusterId>{0, no_cluster}));
  EXPECT_EQ(expect_checked_pairings(matrix), 4);
}

TEST(Pairings, HoldCountsThatAddUpTo2Pow63) {
  EXPECT_EQ(expect_checked_pairings(matrix_of({{{0, 0}, max_items}}, 1, 1)), max_items);
  EXPECT_EQ(expect_checked_pairings(matrix_of({{{0, 0}, max_items / 2}, {{1, 0}, max_items / 2}}, 2, 1)),
            max_items / 2);
  constexpr Count third = max_items / 3;
  EXPECT_EQ(expect_checked_pairings(matrix_of({{{0, 0}, third + 2}, {{0, 1}, third}, {{1, 0}, third}}, 2, 2)),
            2 * third);
  const auto giant_corner = [](Count i, Count j) {
    return i + j == 0 ? max_items - (Count{1} << 32) : (i + 1) * (j + 1);
  };
  expect_checked_pairings(full_matrix(300, 300, giant_corner));
  // As doubles, these would all be equal.
  expect_checked_pairings(full_matrix(5, 5, [](Count i, Count j) { return (Count{1} << 58) + i * j; }));
}

TEST(Pairings, OptimalTellsSmallRealWeightsApartBesideHugeOnes) {
  const Matrix<double> matrix({3, {0, 1, 3, 4}, {0, 1, 2, 1}, {1e30, 5e-9, 4e-9, 4e-9}, {}, {}});
  EXPECT_EQ(optimal_pairing(matrix).pairing.column_of_row, (Buffer<ClusterId>{0, 2, 1}));
}

TEST(Pairings, OptimalHoldsRealWeightsWhoseSumsOverflow) {
  std::mt19937_64 random(12);
  for (int draw = 0; draw < 100; ++draw) {
    const Matrix<Count> counts =
        full_matrix(30, 30, [&](Count, Count) { return random() % 6 == 0 ? random() % 1024 : 0; });
    const Buffer<ClusterId> columns = heaviest_pairing(real_matrix(counts, 0x1p1014)).column_of_row;
    Count weight = 0;
    for (ClusterId row = 0; row < counts.rows(); ++row)
      weight += columns[row] == no_cluster ? 0 : counts.row(row).at(columns[row]);
    EXPECT_EQ(weight, heaviest_pairing(counts).weight);
  }
}

TEST(Pairings, StopWhenTheObserverThrows) {
  const auto matrix = full_matrix(1100, 1100, [](Count, Count) { return 1; });
  const Execution stopping(1, [](const Progress& progress) { throw Error(std::string(progress.stage)); });
  EXPECT_THROW(std::ignore = stable_pairing(matrix, stopping), Error);
  EXPECT_THROW(std::ignore = greedy_pairing(matrix, stopping), Error);
  EXPECT_THROW(std::ignore = optimal_pairing(matrix, stopping), Error);
}

TEST(PairingCheckers, RefuseSpoiledResults) {
  const auto matrix = matrix_of({{{0, 0}, 5}, {{0, 1}, 4}, {{1, 0}, 4}}, 2, 2);
  const Pairing<Count> greedy{{0, no_cluster}, 5, 1};
  const Pairing<Count> crossed{{1, 0}, 8, 2};
  EXPECT_TRUE(is_pairing_of(matrix, greedy));
  EXPECT_FALSE(is_pairing_of<Count>(matrix, {{0, 0}, 9, 2})) << "a column twice";
  EXPECT_FALSE(is_pairing_of<Count>(matrix, {{0, 1}, 5, 2})) << "an empty cell";
  EXPECT_FALSE(is_pairing_of<Count>(matrix, {{1, 0}, 9, 2})) << "a wrong weight";
  EXPECT_FALSE(is_pairing_of<Count>(matrix, {{1, 0}, 8, 1})) << "a wrong number of pairs";

  EXPECT_FALSE(find_blocking_pair(matrix, greedy));
  EXPECT_EQ(find_blocking_pair(matrix, crossed), std::pair(0U, 0U));
  const auto tied = matrix_of({{{0, 0}, 1}, {{1, 0}, 1}}, 2, 1);
  EXPECT_EQ(find_blocking_pair<Count>(tied, {{no_cluster, 0}, 1, 1}), std::pair(0U, 0U));

  EXPECT_TRUE(proves_maximum<Count>(matrix, {crossed, {4, 3}, {1, 0}}));
  EXPECT_FALSE(proves_maximum<Count>(matrix, {crossed, {4, 4}, {0, 0}})) << "an uncovered cell";
  EXPECT_FALSE(proves_maximum<Count>(matrix, {greedy, {4, 3}, {1, 0}})) << "duals above the weight";
  const Matrix<double> one_column({1, {0, 1, 2}, {0, 0}, {1, 1}, {}, {}});
  EXPECT_FALSE(proves_maximum<double>(one_column, {{{no_cluster, no_cluster}, 0, 0}, {-1, -1}, {2}}))
      << "negative duals";
}

}  // namespace
}  // namespace clustcmp::testing

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/pairing/checks.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

using CellRule = std::function<Count(Count row, Count column)>;
using RowCells = std::map<ClusterId, Count>;

Matrix<Count> full_matrix(ClusterId rows, ClusterId columns, const CellRule& rule) {
  MatrixBuilder builder(columns);
  for (ClusterId row = 0; row < rows; ++row) {
    std::vector<ClusterId> listed;
    std::vector<Count> counts;
    for (ClusterId column = 0; column < columns; ++column) {
      if (const Count count = rule(row, column); count > 0) {
        listed.push_back(column);
        counts.push_back(count);
      }
    }
    builder.append({{}, listed, counts});
  }
  return std::move(builder).finish();
}

Matrix<Count> sparse_matrix(ClusterId rows, ClusterId columns,
                            const std::function<RowCells(ClusterId)>& rule) {
  MatrixBuilder builder(columns);
  for (ClusterId row = 0; row < rows; ++row) {
    std::vector<ClusterId> listed;
    std::vector<Count> counts;
    for (const auto& [column, count] : rule(row)) {
      listed.push_back(column);
      counts.push_back(count);
    }
    builder.append({{}, listed, counts});
  }
  return std::move(builder).finish();
}

/// The counts times `scale`, which makes sums of them round.
Matrix<double> real_matrix(const Matrix<Count>& counts, double scale) {
  MatrixArrays<double> arrays{counts.columns()};
  for (ClusterId row = 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      arrays.columns.push_back(column);
      arrays.weights.push_back(static_cast<double>(count) * scale);
    });
    arrays.starts.push_back(arrays.columns.size());
  }
  return Matrix<double>(std::move(arrays));
}

/// There is only one stable pairing, so the checkers decide everything. Returns the heaviest weight.
template <class Weight>
Weight expect_checked_pairings(const Matrix<Weight>& matrix) {
  const Pairing<Weight> stable = stable_pairing(matrix);
  EXPECT_TRUE(is_pairing_of(matrix, stable) && !find_blocking_pair(matrix, stable));
  const Pairing<Weight> greedy = greedy_pairing(matrix);
  EXPECT_TRUE(is_pairing_of(matrix, greedy) && greedy.column_of_row == stable.column_of_row);
  const OptimalPairing<Weight> optimal = optimal_pairing(matrix);
  EXPECT_TRUE(proves_maximum(matrix, optimal));
  const Pairing<Weight> heaviest = heaviest_pairing(matrix, Execution(3));
  EXPECT_TRUE(heaviest.column_of_row == optimal.pairing.column_of_row);
  return heaviest.weight;
}

void expect_checked_in_both_types(const Matrix<Count>& counts, double scale = 0.1) {
  const double weight = static_cast<double>(expect_checked_pairings(counts)) * scale;
  EXPECT_NEAR(expect_checked_pairings(real_matrix(counts, scale)), weight, 1e-12 * weight);
}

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

/// The optimal pairing's work, in cells read for each cell stored; it reports once for each 2^20. Each bound
/// below is broken if the method that its test names is taken out.
std::size_t passes_over(const Matrix<Count>& matrix, std::size_t cells) {
  std::size_t reports = 0;
  const Execution counting(1, [&](const Progress&) { ++reports; });
  EXPECT_TRUE(proves_maximum(matrix, optimal_pairing(matrix, counting)));
  return (reports << 20) / cells;
}

/// Five cells a row on average, each a row's part plus a column's part, but for one in `misfits`.
Matrix<Count> additive_matrix(std::mt19937_64& random, ClusterId rows, ClusterId columns, Count row_parts,
                              Count column_parts, Count misfits) {
  std::vector<Count> parts(columns);
  for (Count& part : parts) part = random() % column_parts;
  return sparse_matrix(rows, columns, [&](ClusterId) {
    RowCells cells;
    const Count own = 1 + random() % row_parts;
    for (Count cell = 1 + random() % 9; cell-- > 0;) {
      const ClusterId column = random() % columns;
      cells[column] = (own + parts[column]) * (random() % misfits == 0 ? 2 : 1);
    }
    return cells;
  });
}

TEST(Pairings, PassTheCheckersOnNearlyAdditiveTables) {
  std::mt19937_64 random(7);
  constexpr std::array<Count, 4> parts{1, 10, 100'000, Count{1} << 44};
  for (std::size_t draw = 0; draw < 48; ++draw) {
    SCOPED_TRACE(draw);
    const ClusterId rows = 1'500;
    const ClusterId columns = rows - 30 + random() % 70;
    expect_checked_in_both_types(additive_matrix(random, rows, columns, parts[draw % 4], parts[draw / 4 % 4],
                                                 Count{30} << (draw / 16 * 6)),
                                 draw % 3 == 0 ? 1.0 : 0.1);
  }
}

TEST(OptimalWork, TakesOutTheColumnsParts) {
  std::mt19937_64 random(8);
  EXPECT_LT(passes_over(additive_matrix(random, 50'000, 52'000, 1'000, 1'000, 100'000), 250'000), 30U);
}

TEST(OptimalWork, OvershootsWhereSurplusRowsShareTheirGround) {
  std::mt19937_64 random(9);
  EXPECT_LT(passes_over(additive_matrix(random, 50'000, 49'800, 1'000'000, 1, 100'000), 250'000), 40U);
}

TEST(OptimalWork, LeavesLongPathsOverASlopeToTheAuction) {
  constexpr ClusterId side = 400;
  const auto height = [](ClusterId place) { return std::exp(-std::pow(1.5 * place / side - 1.5, 2)); };
  const Matrix<Count> tiles = sparse_matrix(side * side, (side + 1) * (side + 1), [&](ClusterId row) {
    RowCells cells;
    for (const ClusterId y : {2 * (row / side), 2 * (row / side) + 1}) {
      for (const ClusterId x : {2 * (row % side), 2 * (row % side) + 1})
        cells[(y + 1) / 2 * (side + 1) + (x + 1) / 2] = 1 + static_cast<Count>(1e5 * height(y) * height(x));
    }
    return cells;
  });
  EXPECT_LT(passes_over(tiles, std::size_t{4} * side * side), 350U);
}

TEST(OptimalWork, ShortlistsTheLeastWantedColumnsOfATriangle) {
  const auto below = [](Count row, Count column) { return Count{column <= row}; };
  EXPECT_LT(passes_over(full_matrix(1'500, 1'500, below), std::size_t{1'500} * 1'500), 15U);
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

// Shows that each of the exact solver's methods runs, and does its job.

#include <cmath>
#include <numeric>

#include "core/pairing/optimal/auction.hpp"
#include "core/pairing/optimal/shortlist.hpp"
#include "core/pairing/optimal/small_matrix.hpp"
#include "support/pairings.hpp"

namespace clustcmp::testing {
namespace {

/// The optimal pairing's work, in cells read for each cell stored; it reports once for each 2^20. Each bound
/// below is broken if the method that its test names is taken out.
template <class Weight>
std::size_t passes_over(const Matrix<Weight>& matrix, std::size_t cells) {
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

TEST(OptimalWork, OvershootsWhereSurplusRowsShareOneComponent) {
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

/// Two unrelated labelings with five items a cluster, and each count over its row's size.
Matrix<double> row_shares(ClusterId clusters, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<RowCells> rows(clusters);
  for (ClusterId item = 0; item < 5 * clusters; ++item) {
    RowCells& row = rows[random() % clusters];
    ++row[random() % clusters];
  }
  MatrixArrays<double> shares =
      real_matrix(sparse_matrix(clusters, clusters, [&](ClusterId row) { return rows[row]; }), 1).arrays();
  for (ClusterId row = 0; row < clusters; ++row) {
    const std::span weights(shares.weights.data() + shares.starts[row], rows[row].size());
    const double size = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight /= size;
  }
  return Matrix<double>(std::move(shares));
}

TEST(OptimalWork, KeepsAFewStubbornRootsFromTheAuction) {
  EXPECT_LT(passes_over(row_shares(50'000, 1), 250'000), 50U);
}

TEST(OptimalWork, CrossesOverFromTheAuctionToDualsThatTie) {
  const Matrix<double> matrix = row_shares(5'000, 1);
  GraphSide<double> rows(matrix.rows());
  GraphSide<double> columns(matrix.columns());
  const Execution execution;
  WorkMeter meter(execution, "", 0);
  int attempts = 0;
  const auto refuse = [&] {
    // The auction's own duals would leave over a quarter of its pairs short of tight.
    EXPECT_LT(rows.unsettled().size(), matrix.rows() / 100);
    ++attempts;
    return false;
  };
  EXPECT_FALSE(solve_by_auction<double>({matrix.arrays(), rows, columns, meter}, refuse));
  EXPECT_GT(attempts, 1);
}

TEST(OptimalWork, MatchesTiedCellsByPushRelabel) {
  std::mt19937_64 random(10);
  const Matrix<Count> ones = sparse_matrix(100'000, 100'000, [&](ClusterId) {
    RowCells cells;
    while (cells.size() < 4) cells[random() % 100'000] = 1;
    return cells;
  });
  EXPECT_LT(passes_over(ones, 400'000), 10U);
}

TEST(OptimalWork, SolvesAFullTableOnAShortlist) {
  std::mt19937_64 random(11);
  const Matrix<Count> matrix = full_matrix(1'500, 1'500, [&](Count, Count) { return 1 + random() % 200; });
  EXPECT_FALSE(is_small_and_full(matrix));
  GraphSide<Count> rows(matrix.rows());
  GraphSide<Count> columns(matrix.columns());
  const Execution execution;
  WorkMeter meter(execution, "", 0);
  Shortlist shortlist(matrix, meter);
  EXPECT_TRUE(shortlist.extend(rows, columns));
  EXPECT_LT(shortlist.graph().columns.size(), 30U * matrix.rows());
  EXPECT_LT(passes_over(matrix, std::size_t{1'500} * 1'500), 4U);
}

TEST(OptimalWork, SolvesASmallFullTableOnAPlainArray) {
  const Matrix<Count> products = full_matrix(100, 100, [](Count i, Count j) { return (i + 1) * (j + 1); });
  ASSERT_TRUE(is_small_and_full(products));
  GraphSide<Count> rows(products.rows());
  GraphSide<Count> columns(products.columns());
  solve_small_matrix(products, rows, columns);
  // By the rearrangement inequality.
  for (ClusterId row = 0; row < products.rows(); ++row) EXPECT_EQ(rows.partners[row], row);
}

}  // namespace
}  // namespace clustcmp::testing

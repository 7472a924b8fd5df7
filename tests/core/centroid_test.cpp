#include "clustcmp/core/pairing/centroid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "clustcmp/core/base/error.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

/// Whole coordinates below `range`, so that distances are exact, and tie often if it is small.
Points random_centroids(std::mt19937_64& random, std::size_t count, std::size_t width, unsigned range) {
  Points points = Points::zeros(count, width);
  for (double& value : points.values) value = static_cast<double>(random() % range);
  return points;
}

Points sums_of(const Points& centroids, std::span<const Count> sizes) {
  Points sums = Points::zeros(sizes.size(), centroids.width);
  for (std::size_t i = 0; i < sizes.size(); ++i) sums.add(i, centroids.row(i), static_cast<double>(sizes[i]));
  return sums;
}

Pairing<Count> by_sorting_all_distances(const Table& table, const Points& rows, const Points& columns) {
  std::vector<std::tuple<double, ClusterId, ClusterId>> distances;
  for (ClusterId row = 0; row < table.rows(); ++row) {
    for (ClusterId column = 0; column < table.columns(); ++column) {
      double square = 0;
      for (std::size_t i = 0; i < rows.width; ++i) {
        const double difference = rows.row(row)[i] - columns.row(column)[i];
        square += difference * difference;
      }
      distances.emplace_back(square, row, column);
    }
  }
  std::ranges::sort(distances);
  Pairing<Count> pairing{Buffer<ClusterId>(table.rows(), no_cluster)};
  std::vector<bool> row_taken(table.rows());
  std::vector<bool> column_taken(table.columns());
  for (const auto& [square, row, column] : distances) {
    if (row_taken[row] || column_taken[column]) continue;
    row_taken[row] = column_taken[column] = true;
    if (table.row(row).at(column) == 0) continue;
    pairing.column_of_row[row] = column;
    pairing.weight += table.row(row).at(column);
    ++pairing.pairs;
  }
  return pairing;
}

void expect_plain_result(std::mt19937_64& random, ClusterId rows, ClusterId columns, std::size_t width,
                         unsigned range) {
  CellMap cells = random_cells(random, rows, columns, 0.7, 400);
  ++cells[{0, 0}];
  const Table table = table_of(cells);
  const Points reference = random_centroids(random, table.rows(), width, range);
  const Points candidate = random_centroids(random, table.columns(), width, range);
  const auto expected = by_sorting_all_distances(table, reference, candidate);
  const auto found = centroid_pairing(
      table, {sums_of(reference, table.row_sizes()), sums_of(candidate, table.column_sizes())}, Execution(3));
  EXPECT_EQ(found.column_of_row, expected.column_of_row);
  EXPECT_EQ(found.weight, expected.weight);
  EXPECT_EQ(found.pairs, expected.pairs);
}

TEST(CentroidPairing, TakesTheNearestCentroidsFirst) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    const ClusterId rows = random() % 40 + 1;
    const ClusterId columns = random() % 40 + 1;
    expect_plain_result(random, rows, columns, round % 3 + 1, round % 2 == 0 ? 3 : 1000);
  }
}

TEST(CentroidPairing, SharesALongSearchAmongThreads) {
  std::mt19937_64 random(2);
  expect_plain_result(random, 4, 3000, 300, 2);
}

TEST(CentroidPairing, RefusesWhatItCannotCompute) {
  EXPECT_NO_THROW(check_centroid_work(100'000, 100'000, 100));
  EXPECT_THROW(check_centroid_work(100'000, 100'000, 101), Error);
  const Points overflowed{1, {INFINITY}};
  EXPECT_THROW((void)centroid_pairing(table_of({{{0, 0}, 1}}), {overflowed, overflowed}), Error);
}

}  // namespace
}  // namespace clustcmp::testing

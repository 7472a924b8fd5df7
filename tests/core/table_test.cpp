#include "clustcmp/core/table/table.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "clustcmp/core/base/error.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

TEST(Table, SumsItsMarginsInEitherRowForm) {
  std::mt19937_64 random(1);
  for (const double fill : {0.02, 0.1, 0.9}) {
    const Table table = table_of(random_cells(random, 40, 70, fill, 400));
    std::vector<Count> rows(table.rows());
    std::vector<Count> columns(table.columns());
    const CellMap cells = cells_of(table.counts());
    for (const auto& [place, count] : cells) {
      rows[place.first] += count;
      columns[place.second] += count;
    }
    EXPECT_TRUE(std::ranges::equal(table.row_sizes(), rows));
    EXPECT_TRUE(std::ranges::equal(table.column_sizes(), columns));
    EXPECT_EQ(table.items(), std::accumulate(rows.begin(), rows.end(), Count{0}));
    EXPECT_EQ(table.cells(), cells.size());
  }
}

TEST(Table, DropsClustersWithoutItems) {
  const Table table(
      {Labels({-5, 0, 7}, 0), Labels({1, 2, 3}, 0), matrix_of({{{0, 2}, 4}, {{2, 0}, 1}}, 3, 3)});
  EXPECT_EQ(table.reference(), Labels({-5, 7}, 0));
  EXPECT_EQ(table.candidate(), Labels({1, 3}, 0));
  EXPECT_EQ(cells_of(table.counts()), (CellMap{{{0, 1}, 4}, {{1, 0}, 1}}));
}

TEST(Table, HoldsOneTo2Pow63Items) {
  EXPECT_THROW(table_of({}), Error);
  EXPECT_EQ(table_of({{{0, 0}, max_items - 1}, {{0, 1}, 1}}).items(), max_items);
  EXPECT_THROW(table_of({{{0, 0}, max_items}, {{0, 1}, max_items}, {{0, 2}, 1}}), Error);
}

}  // namespace
}  // namespace clustcmp::testing

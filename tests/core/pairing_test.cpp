#include <gtest/gtest.h>

#include "clustcmp/core/pairing/checks.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

TEST(Pairing, RandomTablesPassTheCheckers) {
  std::mt19937_64 random(1);
  for (int draw = 0; draw < 300; ++draw) {
    const ClusterId rows = random() % 40 + 1;
    const ClusterId columns = random() % 40 + 1;
    const auto matrix =
        matrix_of(random_cells(random, rows, columns, 0.01 * (draw % 100), 1 + draw * 2), rows, columns);
    EXPECT_FALSE(find_blocking_pair(matrix, stable_pairing(matrix)));
    EXPECT_EQ(stable_pairing(matrix).column_of_row, greedy_pairing(matrix).column_of_row);
    EXPECT_TRUE(proves_maximum(matrix, optimal_pairing(matrix)));
  }
}

}  // namespace
}  // namespace clustcmp::testing

#include <gtest/gtest.h>

#include "mpi/world.hpp"

// Tests use EXPECT ahead of a collective call, since a failed ASSERT would strand the other ranks.
int main(int argc, char** argv) {
  clustcmp::World world;
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return static_cast<int>(world.ranks().all_max(RUN_ALL_TESTS()));
}

#include <gtest/gtest.h>

#include "mpi/launch.hpp"

// Tests use EXPECT ahead of a collective call, since a failed ASSERT would strand the other ranks.
int main(int argc, char** argv) {
  const clustcmp::Launch launch;
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return static_cast<int>(launch.ranks().all_max(RUN_ALL_TESTS()));
}

#include "clustcmp/core/base/radix_sort.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clustcmp {
namespace {

struct Entry {
  std::int64_t key;
  std::size_t place;

  bool operator==(const Entry&) const = default;
};

TEST(RadixSort, EqualsAStableSort) {
  std::mt19937_64 random(1);
  for (const std::size_t size : {0, 1, 30, 3000, 150'000}) {
    for (const int spread : {1, 5, 64}) {  // from two values to every magnitude
      Buffer<Entry> entries(size);
      for (std::size_t i = 0; i < size; ++i)
        entries[i] = {static_cast<std::int64_t>(random()) >> (63 - random() % spread), i};
      Buffer<Entry> expected = entries;
      std::stable_sort(expected.begin(), expected.end(), [](Entry a, Entry b) { return a.key < b.key; });
      radix_sort(
          entries, [](Entry entry) { return ascending_order(entry.key); }, Execution(3));
      EXPECT_TRUE(entries == expected) << size << " keys of spread " << spread;
    }
  }
}

}  // namespace
}  // namespace clustcmp

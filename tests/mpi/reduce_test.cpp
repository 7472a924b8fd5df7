#include "mpi/reduce.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

void expect_same(const LabelledCounts& counts, const LabelledCounts& expected) {
  EXPECT_TRUE(counts.reference == expected.reference);
  EXPECT_TRUE(counts.candidate == expected.candidate);
  EXPECT_TRUE(cells_of(counts.counts) == cells_of(expected.counts));
  EXPECT_TRUE(counts.counts.arrays().narrow_slots == expected.counts.arrays().narrow_slots);
}

TEST(Reduce, EqualsThePlainSumAtAnyPageSize) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    CellMap own;
    CellMap sum;
    for (int rank = 0; rank < ranks.size(); ++rank) {
      // Rows change form and bytes overflow on the way, and some ranks have nothing.
      const double fill = std::array{0.0, 0.03, 0.07, 0.9}[random() % 4];
      const Count largest = std::array<Count, 4>{3, 200, 600, Count{1} << 45}[random() % 4];
      const auto shift = static_cast<Key>(random() % 3 * 9) - 12;
      for (const auto& [place, count] : random_cells(random, 25, trial % 2 == 0 ? 8 : 90, fill, largest)) {
        const std::pair labels(place.first + shift, (place.second - shift) * 1'000'003);
        sum[labels] += count;
        if (rank == ranks.rank()) own[labels] = count;
      }
    }
    const std::size_t page_bytes = std::array<std::size_t, 3>{1, 1000, default_page_bytes}[trial % 3];
    const LabelledCounts merged = reduce_counts(labelled_counts_of(own), ranks, Execution(), page_bytes);
    expect_same(merged, labelled_counts_of(ranks.is_root() ? sum : CellMap()));
  }
}

TEST(Reduce, UnitesTextAndTheWholeRangeOfNumbers) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  const auto diagonal = [](const std::set<int>& members, Count shared) {
    std::set<std::string> texts{""};
    std::set<WholeNumber> numbers{INT64_MIN};
    for (const int member : members) {
      texts.insert(std::string(member * 500 + 1, member % 2 == 0 ? 'a' : '\xe9'));
      numbers.insert(WholeNumber{UINT64_MAX} - member);
    }
    LabelledCounts counts{Labels::of_text(), Labels(), {}};
    for (const std::string& text : texts) counts.reference.append(text);
    for (const WholeNumber number : numbers) counts.candidate.append(number);
    counts.counts = matrix_of({{{0, 0}, shared}}, texts.size(), numbers.size());
    return counts;
  };
  std::set<int> all;
  for (int rank = 0; rank < ranks.size(); ++rank) all.insert(rank);
  const LabelledCounts merged = reduce_counts(diagonal({ranks.rank()}, 200), ranks, Execution(), 64);
  if (ranks.is_root()) expect_same(merged, diagonal(all, 200 * all.size()));
}

TEST(MpiRanks, AFailureOfTheLastRankReachesAll) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::string message;
  try {
    ranks.all_or_none([&] {
      if (ranks.rank() + 1 == ranks.size()) throw Error("unreadable");
    });
  } catch (const Error& error) {
    message = error.what();
  }
  EXPECT_EQ(message, "unreadable");
}

}  // namespace
}  // namespace clustcmp::testing

#include "mpi/reduce.hpp"

#include <gtest/gtest.h>

#include <climits>
#include <cstdlib>
#include <set>

#include "mpi/node_cores.hpp"
#include "support/tables.hpp"

namespace {

int buffers_until_failure = -1;
int pairs_made = 0;

}  // namespace

// Small Buffers are allocated here, so a test can have any one of them fail.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  if (bytes > step && buffers_until_failure >= 0 && buffers_until_failure-- == 0) throw std::bad_alloc();
  return std::aligned_alloc(step, (bytes / step + 1) * step);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }

// MPI's profiling interface shows which way the rows took.
int MPI_Comm_create_group(MPI_Comm all, MPI_Group group, int tag, MPI_Comm* made) {
  ++pairs_made;
  return PMPI_Comm_create_group(all, group, tag, made);
}

namespace clustcmp::testing {
namespace {

void expect_same(const LabelledCounts& counts, const LabelledCounts& expected) {
  EXPECT_TRUE(counts.reference == expected.reference);
  EXPECT_TRUE(counts.candidate == expected.candidate);
  EXPECT_TRUE(cells_of(counts.counts) == cells_of(expected.counts));
  EXPECT_TRUE(counts.counts.arrays().narrow_slots == expected.counts.arrays().narrow_slots);
}

constexpr std::array<ReduceSizes, 4> all_sizes{{{1, 40}, {125, 300}, {1 << 17, 7}, {}}};

struct Shares {
  CellMap own;
  CellMap sum;
};

/// Every rank draws all ranks' cells.
template <class Draw>
Shares shares_of(const Ranks& ranks, Draw cells_of_rank) {
  Shares shares;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const CellMap cells = cells_of_rank(rank);
    for (const auto& [labels, count] : cells) shares.sum[labels] += count;
    if (rank == ranks.rank()) shares.own = cells;
  }
  return shares;
}

/// Returns whether the rows were dealt to owners.
bool expect_plain_sum(const Shares& shares, const MpiRanks& ranks, ReduceSizes sizes) {
  pairs_made = 0;
  const LabelledCounts merged = reduce_counts(labelled_counts_of(shares.own), ranks, Execution(), sizes);
  expect_same(merged, labelled_counts_of(ranks.is_root() ? shares.sum : CellMap()));
  return ranks.all_max(pairs_made) > 0;
}

/// Labels crowd around `centre`, so a few rows are long and some of those turn narrow when added.
CellMap skewed_cells(std::mt19937_64& random, Key centre, int items) {
  CellMap cells;
  for (int item = 0; item < items; ++item) {
    const Key row = centre + static_cast<Key>(random() % (Key{1} << random() % 11));
    cells[{row, static_cast<Key>(random() % 700) - 350}] += 1 + random() % (item % 8 == 0 ? 400 : 3);
  }
  return cells;
}

TEST(Reduce, SparseRowsAreDealtToOwners) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 9; ++trial) {
    // The ranks' labels overlap or lie apart, and each rank in turn has nothing.
    const Shares shares = shares_of(ranks, [&](int rank) {
      return skewed_cells(random, trial % 2 * rank * 5'000 - 100, rank == trial ? 0 : 600);
    });
    EXPECT_EQ(expect_plain_sum(shares, ranks, all_sizes[trial % 3]), ranks.size() > 2);
  }
}

TEST(Reduce, FullSmallAndEmptyTablesAreReducedOverAllRanks) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::mt19937_64 random(3);
  const Shares full = shares_of(ranks, [&](int) { return random_cells(random, 60, 70, 0.9, 300); });
  EXPECT_FALSE(expect_plain_sum(full, ranks, all_sizes[0]));
  EXPECT_FALSE(
      expect_plain_sum(shares_of(ranks, [&](int) { return skewed_cells(random, 0, 600); }), ranks, {}));
  EXPECT_FALSE(expect_plain_sum({}, ranks, all_sizes[0]));
}

TEST(Reduce, RunningOutOfMemoryAnywhereFailsAllRanksAlike) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::mt19937_64 random(4);
  const Shares sparse = shares_of(ranks, [&](int) { return skewed_cells(random, 0, 150); });
  const Shares full = shares_of(ranks, [&](int) { return random_cells(random, 20, 30, 0.9, 200); });
  for (const Shares* shares : {&sparse, &full}) {
    const LabelledCounts own = labelled_counts_of(shares->own);
    for (const int failing : std::set{0, ranks.size() / 2}) {
      int failures = 0;
      for (bool failed = true; failed; failures += failed ? 1 : 0) {
        LabelledCounts copy = own;
        std::string message;
        buffers_until_failure = ranks.rank() == failing ? failures : INT_MAX;
        try {
          std::ignore = reduce_counts(std::move(copy), ranks, Execution(), {16, 200});
        } catch (const AgreedError& error) {
          message = error.what();
        }
        failed = !ranks.all_hold(std::exchange(buffers_until_failure, -1) >= 0);
        EXPECT_EQ(message, failed ? describe_failure(std::bad_alloc()) : "");
      }
      EXPECT_EQ(failures > 0, ranks.size() > 1);
    }
  }
}

TEST(Reduce, EqualsThePlainSumAtAnyPageSize) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Shares shares = shares_of(ranks, [&](int) {
      // Rows change form and bytes overflow on the way, and some ranks have nothing.
      const double fill = std::array{0.0, 0.03, 0.07, 0.9}[random() % 4];
      const Count largest = std::array<Count, 4>{3, 200, 600, Count{1} << 45}[random() % 4];
      const auto shift = static_cast<Key>(random() % 3 * 9) - 12;
      CellMap cells;
      for (const auto& [place, count] : random_cells(random, 25, trial % 2 == 0 ? 8 : 90, fill, largest))
        cells[{place.first + shift, (place.second - shift) * 1'000'003}] = count;
      return cells;
    });
    expect_plain_sum(shares, ranks, all_sizes[trial / 2 % all_sizes.size()]);
  }
}

TEST(Reduce, UnitesTextAndTheWholeRangeOfNumbers) {
  const MpiRanks ranks(MPI_COMM_WORLD);
  const auto diagonal = [](const std::set<int>& members, Count shared) {
    std::set<std::string> texts{""};
    std::set<WholeNumber> numbers{INT64_MIN};
    for (const int member : members) {
      for (int i = 0; i < 40; ++i) {
        texts.insert(std::string(i * (member + 1), i % 2 == 0 ? 'a' : '\xe9') + (i % 3 == 0 ? '\0' : 'b'));
        numbers.insert({WholeNumber{UINT64_MAX} - i * (member + 1), (i - 20) * (member + 2)});
      }
    }
    LabelledCounts counts{Labels::of_text(), Labels(), {}};
    for (const std::string& text : texts) counts.reference.append(text);
    for (const WholeNumber number : numbers) counts.candidate.append(number);
    counts.counts = matrix_of({{{0, 0}, shared}}, texts.size(), numbers.size());
    return counts;
  };
  std::set<int> all;
  for (int rank = 0; rank < ranks.size(); ++rank) all.insert(rank);
  for (const ReduceSizes sizes : all_sizes) {
    const LabelledCounts merged = reduce_counts(diagonal({ranks.rank()}, 200), ranks, Execution(), sizes);
    if (ranks.is_root()) expect_same(merged, diagonal(all, 200 * all.size()));
  }
}

TEST(MpiRanks, RankZeroBorrowsTheCoresOfTheOthersAndNoMore) {
  cpu_set_t given{};
  sched_getaffinity(0, sizeof given, &given);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &given)) cores.push_back(core);
  }
  for (const bool spread : {false, true}) {
    MpiRanks ranks(MPI_COMM_WORLD);
    const int own = cores[spread ? ranks.rank() % cores.size() : 0];
    std::set<std::string> all;
    for (int rank = 0; rank < ranks.size(); ++rank) all.insert(ranks.broadcast(std::to_string(own), rank));
    cpu_set_t pinned{};
    CPU_SET(own, &pinned);
    const OnCores pin(pinned);
    EXPECT_EQ(ranks.for_root(Execution(7)).threads(), 7);
    EXPECT_EQ(ranks.share_cores(), 1);
    ranks.on_root([&] {
      EXPECT_EQ(usable_cores(), all.size());
      EXPECT_EQ(ranks.for_root(Execution()).threads(), all.size());
    });
    EXPECT_EQ(usable_cores(), 1);
  }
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

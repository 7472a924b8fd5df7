#include "clustcmp/core/count/counter.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <set>

#include "clustcmp/core/base/error.hpp"
#include "core/count/cell_piles.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

struct Item {
  Key reference;
  Key candidate;
  Count count = 1;
};

/// Gives items in blocks of uneven sizes, as 32-bit keys where they fit, and does not know its length.
class ItemSource : public BlockSource {
 public:
  explicit ItemSource(const std::vector<Item>& items) : items_(items) {}

  void drain(const Sink& sink) override {
    for (std::size_t length = 1;; length = length * 7 % 20011) {
      const std::size_t first = next_.fetch_add(length);
      if (first >= items_.size()) return;
      std::vector<Key> reference;
      std::vector<Key> candidate;
      std::vector<Count> counts;
      for (const Item& item : std::span(items_).subspan(first, std::min(length, items_.size() - first))) {
        reference.push_back(item.reference);
        candidate.push_back(item.candidate);
        counts.push_back(item.count);
      }
      if (std::ranges::count(counts, 1) == std::ssize(counts)) counts.clear();
      const std::vector<std::int32_t> narrow(reference.begin(), reference.end());
      sink({std::ranges::equal(narrow, reference) ? Keys(narrow) : Keys(reference), candidate, counts});
    }
  }

 private:
  const std::vector<Item>& items_;
  std::atomic<std::size_t> next_ = 0;
};

CellMap keyed_cells(const KeyedCounts& counted) {
  CellMap cells;
  for (ClusterId row = 0; row < counted.counts.rows(); ++row) {
    counted.counts.row(row).for_each([&](ClusterId column, Count count) {
      cells.emplace_hint(cells.end(), std::pair(counted.reference[row], counted.candidate[column]), count);
    });
  }
  return cells;
}

using Random = std::mt19937_64;
constexpr Key lowest = std::numeric_limits<Key>::min();
constexpr Key highest = std::numeric_limits<Key>::max();

Key below(Random& random, Key bound) { return static_cast<Key>(random() % bound); }
Key scattered(Key key) { return static_cast<Key>(static_cast<std::uint64_t>(key) * 0xD1342543DE82EF95); }

struct Shape {
  const char* name;
  Key items;
  Item (*draw)(Random&, Key item);
};

// clang-format off
const Shape shapes[] = {
    {"none", 0, nullptr},
    {"tiny", 5, [](Random& r, Key) { return Item{below(r, 3), below(r, 3)}; }},
    {"bytes_wrap", 50'000, [](Random& r, Key) { return Item{below(r, 5) - 2, below(r, 7)}; }},
    {"exactly_256_a_cell", 256 * 40, [](Random&, Key i) { return Item{i % 40, i % 8}; }},
    {"full", 60'000, [](Random& r, Key) { return Item{below(r, 150), below(r, 300)}; }},
    {"sparse", 150'000, [](Random& r, Key) { return Item{scattered(below(r, 9000)), below(r, 1 << 20)}; }},
    {"scattered_full", 60'000, [](Random& r, Key) { return Item{scattered(below(r, 60)), below(r, 90) << 32}; }},
    {"sorted", 100'000, [](Random& r, Key i) { return Item{i / 300, below(r, 50)}; }},
    {"falling_runs", 200'000, [](Random&, Key i) { return Item{-i / 700, (i + 3) / 30 % 100}; }},
    {"late_range", 60'000, [](Random& r, Key i) {
       return Item{below(r, i < 40'000 ? 9 : 900), below(r, i / 90 + 1)}; }},
    {"ends_of_the_keys", 90'000, [](Random& r, Key i) {
       return Item{lowest + below(r, 9) + (89'999 - i) / 900, highest - (89'999 - i) / 999}; }},
    {"across_32_bits", 50'000, [](Random& r, Key i) {
       return Item{Key{INT32_MAX} + 9 - below(r, 9) - i / 1000, below(r, 4)}; }},
    {"giant_among_singletons", 20'000, [](Random& r, Key i) { return below(r, 2) ? Item{0, 0} : Item{i, -i}; }},
    {"one_full_row", 20'000, [](Random& r, Key i) { return Item{below(r, 2) ? 0 : i, scattered(i)}; }},
    {"weighted", 40'000, [](Random& r, Key i) {
       return Item{below(r, 70), below(r, i / 300 + 1), r() % 4 * (r() >> 20 >> r() % 44)}; }},
    {"shared_grid", 2'000'000, [](Random& r, Key i) {
       const Key row = below(r, 3000);
       if (i % 3 == 0) return Item{7, below(r, 9)};
       return Item{row, (row + below(r, 4)) % 3000, i > 1'990'000 ? r() % 600 : 1}; }},
};
// clang-format on

TEST(Counter, EqualsAPlainMap) {
  for (const Shape& shape : shapes) {
    Random random(1);
    std::vector<Item> items;
    CellMap expected;
    Count total = 0;
    for (Key i = 0; i < shape.items; ++i) {
      const Item item = items.emplace_back(shape.draw(random, i));
      if (item.count > 0) expected[{item.reference, item.candidate}] += item.count;
      total += item.count;
    }
    const LabelledCounts plain = labelled_counts_of(expected);
    for (const unsigned threads : {1, 3}) {
      SCOPED_TRACE(std::string(shape.name) + " on " + std::to_string(threads));
      Counter counter{Execution(threads)};
      ItemSource source(items);
      counter.add(source);
      const KeyedCounts counted = counter.freeze();
      EXPECT_TRUE(keyed_cells(counted) == expected);
      EXPECT_EQ(counted.items, total);
      EXPECT_TRUE(Labels(counted.reference, 0) == plain.reference &&
                  Labels(counted.candidate, 0) == plain.candidate);
      EXPECT_TRUE(counted.counts.arrays().narrow_slots == plain.counts.arrays().narrow_slots);
      EXPECT_EQ(counter.freeze().counts.rows(), 0);
    }
  }
}

// Enough cells for piles to be summed on the way, which a map would take too long to follow.
TEST(Counter, SumsMillionsOfScatteredCells) {
  constexpr Key rows = 1 << 21;
  constexpr Key rounds = 6;
  struct Rounds : BlockSource {
    void drain(const Sink& sink) override {
      std::vector<Key> keys(4096);
      for (Key first = 0; (first = next.fetch_add(std::ssize(keys))) < rows * rounds;) {
        for (Key& key : keys) key = first++ * 12345 % rows;
        sink({keys, keys});
      }
    }
    std::atomic<Key> next = 0;
  } source;
  Counter counter{Execution(3)};
  counter.add(source);
  const KeyedCounts counted = counter.freeze();
  ASSERT_EQ(counted.counts.arrays().columns.size(), rows);
  Key right_rows = 0;
  for (Key row = 0; row < rows; ++row) {
    right_rows += counted.reference[row] == row && counted.counts.arrays().columns[row] == row &&
                  counted.counts.arrays().weights[row] == rounds;
  }
  EXPECT_EQ(right_rows, rows);
}

// Beside one giant cluster, a pile's cells differ on one side alone.
TEST(CellPiles, HoldKeysFromAllOverAKeyIndex) {
  constexpr std::size_t stretches = 64;
  for (const auto side : {&KeyedCell::reference, &KeyedCell::candidate}) {
    std::set<std::uint64_t> reached;
    for (KeyedCell cell{}; cell.*side < 1'000'000; ++(cell.*side)) {
      if (CellPiles::pile_of(cell) == 0)
        reached.insert(KeyIndex::hash(cell.*side) / (UINT64_MAX / stretches + 1));
    }
    EXPECT_EQ(reached.size(), stretches);
  }
}

TEST(Counter, IsExactUpToTheLimitAndRefusesMore) {
  const std::vector<Key> keys{4, 4};
  const std::vector<Count> counts{max_items - 1, 1};
  Counter counter;
  counter.add({keys, keys, counts});
  EXPECT_THROW(counter.add({keys, keys}), Error);
  EXPECT_EQ(keyed_cells(counter.freeze()), (CellMap{{{4, 4}, max_items}}));
}

TEST(Counter, StopsAllThreadsWhenOneFails) {
  class Endless : public BlockSource {
    void drain(const Sink& sink) override {
      if (started_++ == 2) throw Error("unreadable");
      for (const std::vector<Key> keys(100); true;) sink({keys, keys});
    }
    std::atomic<int> started_ = 0;
  } source;
  EXPECT_THROW(Counter(Execution(3)).add(source), Error);
}

}  // namespace
}  // namespace clustcmp::testing

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "clustcmp/core/pairing/registry.hpp"
#include "clustcmp/core/score.hpp"
#include "core/indices/hypergeometric.hpp"
#include "core/indices/passes.hpp"
#include "support/tables.hpp"

namespace clustcmp::testing {
namespace {

using Names = std::vector<std::string>;
using Wide = long double;

/// The mean of k ln(k / mean k), from every term of the hypergeometric law that matters.
Wide plain_cell_information(Count a, Count b, Count n) {
  const Wide mean = Wide(a) * b / n;
  const Wide reach = 12 * std::sqrt(mean) + 30;
  const auto low = static_cast<Count>(std::max({Wide(0), Wide(a) + b - n, mean - reach}));
  Wide p = 1;
  Wide mass = 0;
  Wide sum = 0;
  for (Count k = low; k <= std::min(a, b) && k < mean + reach; ++k) {
    mass += p;
    sum += k == 0 ? 0 : p * k * std::log(k / mean);
    p *= Wide(a - k) * (b - k) / (Wide(k + 1) * (n - a - b + k + 1));
  }
  return sum / mass;
}

Count log_uniform(std::mt19937_64& random, double low, double high) {
  return static_cast<Count>(low * std::pow(high / low, std::uniform_real_distribution()(random)));
}

TEST(ExpectedInformation, OfACellEqualsThePlainSum) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Count n = log_uniform(random, 2, trial % 2 == 0 ? 2e3 : 9e18);
    Count b = log_uniform(random, 1, n);
    if (trial % 3 == 0 && n < 1e5) b = n - b;
    const Count a = log_uniform(random, 1, std::min<double>(n, 2e4 * n / b));
    const Wide scale = Wide(a) * b / n * std::log(Wide(n) / std::min(a, b));
    EXPECT_NEAR(expected_cell_information(a, b, n), plain_cell_information(a, b, n), 1e-14 * scale)
        << a << ' ' << b << ' ' << n;
  }
}

TEST(ExpectedInformation, OfManySizesEqualsThePlainSum) {
  std::mt19937_64 random(2);
  for (const auto& [low, high] : {std::pair(1.0, 200.0), {300.0, 1500.0}, {5e3, 2e4}, {1e9, 4e9}}) {
    // Other clusters would hold the rest of the items. So many keep the overlaps small enough to sum.
    const auto items = static_cast<Count>(high * high / 8 + 200 * high);
    const auto side = [&, low = low, high = high] {
      std::map<Count, ClusterId> sizes{{static_cast<Count>(high), 1}};
      for (int cluster = 0; cluster < 90; ++cluster) ++sizes[log_uniform(random, low, high)];
      std::vector<SizeGroup> groups;
      groups.reserve(sizes.size());
      for (const auto& [size, clusters] : sizes) groups.push_back({size, clusters});
      return groups;
    };
    const std::vector<SizeGroup> rows = side();
    const std::vector<SizeGroup> columns = side();
    Wide plain = 0;
    for (const SizeGroup& row : rows) {
      for (const SizeGroup& column : columns) {
        plain +=
            plain_cell_information(row.size, column.size, items) * row.clusters * column.clusters / items;
      }
    }
    EXPECT_NEAR(information_by_chance(rows, columns, items, Execution()).mutual / plain, 1, 1e-13) << high;
  }
}

/// Row i holds `draw(i, j)` items in each of `width` columns j, from column `i * shift` on.
template <class Draw>
Table banded_table(ClusterId rows, ClusterId width, ClusterId shift, Draw draw) {
  const ClusterId column_count = (rows - 1) * shift + width;
  MatrixBuilder builder(column_count);
  std::vector<ClusterId> columns(width);
  std::vector<Count> counts(width);
  for (ClusterId row = 0; row < rows; ++row) {
    for (ClusterId j = 0; j < width; ++j) {
      columns[j] = row * shift + j;
      counts[j] = draw(row, j);
    }
    builder.append({{}, columns, counts});
  }
  const auto numbered = [](ClusterId clusters) {
    Buffer<Key> keys(clusters);
    std::iota(keys.begin(), keys.end(), 0);
    return Labels(std::move(keys), 0);
  };
  return Table({numbered(rows), numbered(column_count), std::move(builder).finish()});
}

/// Some indices of each pass, straight from their definitions.
std::map<std::string, Wide> plain_indices(const Table& table) {
  std::map<std::string, Wide> sums;
  Wide& precision = sums["bcubed_precision"];
  Wide& split = sums["vi_split"];
  Wide chi = 0;
  std::vector<Count> column_maxima(table.columns());
  std::vector<Wide> shares(table.columns());
  std::vector<Wide> squares(table.columns());
  const Wide n = table.items();
  for (ClusterId i = 0; i < table.rows(); ++i) {
    const Wide a = table.row_sizes()[i];
    Wide best_f = 0;
    table.row(i).for_each([&](ClusterId j, Count count) {
      const Wide x = count;
      const Wide b = table.column_sizes()[j];
      precision += x * x / b / n;
      chi += x * x / a / b;
      split += x / n * std::log(double(a / x));
      shares[j] += x / a;
      squares[j] += x / a * x / a;
      best_f = std::max(best_f, 2 * x / (a + b));
      column_maxima[j] = std::max(column_maxima[j], count);
    });
    sums["f_measure"] += a / n * best_f;
  }
  sums["chi_squared"] = n * (chi - 1);
  sums["purity"] = std::accumulate(column_maxima.begin(), column_maxima.end(), Wide(0)) / n;
  sums["chi_by_class"] = 100 * Wide(table.rows()) *
                         std::inner_product(squares.begin(), squares.end(), shares.begin(), Wide(-1),
                                            std::plus(), std::divides());
  return sums;
}

TEST(Indices, OfLargeTablesAreRightAndTheSameOnAnyNumberOfThreads) {
  std::mt19937_64 random(3);
  const auto mixed = [&](ClusterId, ClusterId) { return 1 + random() % (random() % 50 == 0 ? 100'000 : 20); };
  const auto nearly_even = [&](ClusterId, ClusterId) { return 1000 + random() % 3; };
  for (const Table& table : {banded_table(9000, 203, 0, mixed), banded_table(7, 9001, 0, mixed),
                             banded_table(60'000, 3, 2, mixed), banded_table(4000, 40, 0, nearly_even)}) {
    Comparison serial(table);
    Comparison parallel(table, Execution(3));
    for (const IndexSpec& index : index_registry()) {
      if (index.needs != IndexNeeds::sums) continue;
      EXPECT_EQ(index(serial), index(parallel)) << index.name;
    }
    for (const auto& [name, value] : plain_indices(table)) {
      EXPECT_NEAR(find_index(name)(serial).value_or(0) / value, 1, 1e-9) << name << ' ' << table.rows();
    }
  }
}

TEST(Request, ExpandsItsListsAndNamesEachOnce) {
  const ScoreRequest defaults = make_request(std::nullopt, std::nullopt);
  EXPECT_EQ(defaults.pairings, (Names{"smbp", "mmm", "optimal"}));
  EXPECT_EQ(make_request(std::nullopt, Names{"ami", "all"}).indices.size(), defaults.indices.size() + 2);
  const ScoreRequest chosen = make_request(Names{"none"}, Names{"nmi", "rand", "nmi"});
  EXPECT_EQ(chosen.pairings, Names{});
  EXPECT_EQ(chosen.indices, (Names{"nmi", "rand"}));
  EXPECT_THROW((void)make_request(Names{"best"}, std::nullopt), UsageError);
  EXPECT_THROW((void)make_request(std::nullopt, Names{"best"}), UsageError);
}

TEST(Request, KnowsOtherNamesOfIndices) {
  EXPECT_EQ(make_request(std::nullopt, Names{"v_measure", "ari", "nmi"}).indices,
            (Names{"nmi", "adjusted_rand"}));
}

TEST(Request, FeaturesAddTheCentroidPairingUnlessItIsNamed) {
  const auto with_features = [](const std::optional<Names>& asked) {
    return make_request(asked, std::nullopt, true).pairings;
  };
  EXPECT_EQ(with_features(std::nullopt), (Names{"smbp", "mmm", "optimal", "centroid"}));
  EXPECT_EQ(with_features(Names{"none"}), Names{"centroid"});
  EXPECT_EQ(with_features(Names{"mmm"}), (Names{"mmm", "centroid"}));
  EXPECT_EQ(with_features(Names{"centroid", "mmm"}), (Names{"centroid", "mmm"}));
  EXPECT_THROW((void)make_request(Names{"all", "centroid"}, std::nullopt), NeedsFeatures);
}

TEST(Score, ShowsTheOptimalPairingOrElseTheFirst) {
  const Table table = table_of({{{0, 0}, 5}, {{0, 1}, 1}, {{1, 0}, 2}, {{1, 1}, 5}});
  const FeatureSums crossed{{1, {0, 7}}, {1, {7, 0}}};
  const auto shown_weight = [&](const Names& pairings) -> std::optional<Count> {
    const Scores scores = score(table, {pairings, {"accuracy"}}, Execution(), &crossed);
    return scores.shown_pairing() != nullptr ? std::optional(scores.shown_pairing()->pairing.weight)
                                             : std::nullopt;
  };
  EXPECT_EQ(shown_weight({"centroid", "smbp"}), 3U);
  EXPECT_EQ(shown_weight({"smbp", "centroid"}), 10U);
  EXPECT_EQ(shown_weight({"centroid", "optimal"}), 10U);
  EXPECT_EQ(shown_weight({}), std::nullopt);
  EXPECT_THROW((void)score(table, {.pairings = {"centroid"}}), NeedsFeatures);
}

}  // namespace
}  // namespace clustcmp::testing

// The chi index of Luna-Romera, García-Gutiérrez, Martínez-Ballesteros and Riquelme.

#include <array>

#include "core/indices/families.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

constexpr double scaled_size = 100;

/// Close to independence the shared sums are nearly 1, and too little is left once that is taken off.
bool cancels(const ChiSum& sum) { return sum.error > relative_precision / 2 * (sum.value - 1); }

/// Chi-squared as a sum of squared deviations, each exact in whole numbers before it is rounded.
double chi_from_deviations(const Table& table, const Execution& execution) {
  struct Sum {
    PreciseSum deviations;
    WholeNumber expected = 0;  // in the non-empty cells, times the items
    void operator+=(const Sum& other) {
      deviations += other.deviations;
      expected += other.expected;
    }
  };
  const WholeNumber items = table.items();
  const Sum total = sum_cells<Sum>(table, execution, [&](Sum& sum, ClusterId i, ClusterId j, Count count) {
    const WholeNumber expected = WholeNumber{table.row_sizes()[i]} * table.column_sizes()[j];
    const double deviation = real(items * count - expected);
    sum.deviations += deviation * deviation / real(expected);
    sum.expected += expected;
  });
  return (total.deviations.value() + real(items * items - total.expected)) / real(items);
}

enum class Scaled { columns, rows };

/// Chi-squared of a scaled table as a sum of squared deviations from the other side's mean shares.
double scaled_chi_from_deviations(const Table& table, Scaled scaled) {
  const auto sizes = scaled == Scaled::columns ? table.column_sizes() : table.row_sizes();
  const auto for_each_share = [&](auto visit) {
    for (ClusterId i = 0; i < table.rows(); ++i) {
      table.row(i).for_each([&](ClusterId j, Count count) {
        const auto [own, other] = scaled == Scaled::columns ? std::pair(j, i) : std::pair(i, j);
        visit(other, real(count) / real(sizes[own]));
      });
    }
  };
  struct Line {
    PreciseSum shares;
    std::size_t cells = 0;
  };
  Buffer<Line> lines(scaled == Scaled::columns ? table.rows() : table.columns());
  for_each_share([&](ClusterId line, double share) {
    lines[line].shares += share;
    ++lines[line].cells;
  });

  const auto mean_of = [&](const Line& line) { return line.shares.value() / real(sizes.size()); };
  PreciseSum deviations;
  for_each_share([&](ClusterId line, double share) {
    const double mean = mean_of(lines[line]);
    deviations += (share - mean) * (share - mean) / mean;
  });
  for (const Line& line : lines) deviations += real(sizes.size() - line.cells) * mean_of(line);
  return scaled_size * deviations.value();
}

Value chi_squared(Comparison& c) { return c.chi().plain; }
Value chi_by_cluster(Comparison& c) { return c.chi().by_cluster; }
Value chi_by_class(Comparison& c) { return c.chi().by_class; }
Value chi_gap(Comparison& c) { return std::abs(c.chi().by_cluster - c.chi().by_class); }

Value chi_index(Comparison& c) {
  const double rows = c.table().rows();
  const double columns = c.table().columns();
  const double lower = std::min(c.chi().by_cluster / columns, c.chi().by_class / rows);
  return ratio(2 * lower, scaled_size * (std::min(rows, columns) - 1)).value_or(0);
}

constexpr std::array chi_family{
    IndexSpec{"chi_squared", "Pearson's chi-squared of the table", statistic, chi_squared},
    IndexSpec{"chi_by_cluster", "chi-squared with each candidate cluster scaled to 100", statistic,
              chi_by_cluster},
    IndexSpec{"chi_by_class", "chi-squared with each reference cluster scaled to 100", statistic,
              chi_by_class},
    IndexSpec{"chi_gap", "distance between the two scaled chi-squared values", statistic, chi_gap},
    IndexSpec{"chi_index", "how strongly one clustering depends on the other", {"0 to 2", 2}, chi_index},
};

}  // namespace

ChiValues chi_values(const Table& table, const ShareSums& shares, const Execution& execution) {
  if (table.rows() == 1 || table.columns() == 1) return {};
  const auto scaled_chi = [&](const ChiSum& sum, Scaled scaled, ClusterId clusters) {
    return cancels(sum) ? scaled_chi_from_deviations(table, scaled)
                        : scaled_size * clusters * (sum.value - 1);
  };
  return {cancels(shares.plain) ? chi_from_deviations(table, execution)
                                : real(table.items()) * (shares.plain.value - 1),
          scaled_chi(shares.by_cluster, Scaled::columns, table.columns()),
          scaled_chi(shares.by_class, Scaled::rows, table.rows())};
}

std::span<const IndexSpec> chi_indices() { return chi_family; }

}  // namespace clustcmp

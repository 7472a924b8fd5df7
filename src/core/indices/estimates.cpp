#include "clustcmp/core/indices/estimates.hpp"

#include <array>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/precise.hpp"

namespace clustcmp {
namespace {

/// One sampled cluster's part of a ratio's top and bottom.
struct Term {
  double top;
  double bottom;
};

Estimate ratio_estimate(std::string_view name, std::span<const Term> terms) {
  PreciseSum top;
  PreciseSum bottom;
  for (const Term& term : terms) {
    top += term.top;
    bottom += term.bottom;
  }
  if (bottom.value() == 0) return {std::string(name)};
  const double value = top.value() / bottom.value();
  if (terms.size() == 1) return {std::string(name), value};
  PreciseSum squares;
  for (const Term& term : terms) squares += std::pow(term.top - value * term.bottom, 2);
  return {std::string(name), value,
          std::sqrt(real(terms.size()) / real(terms.size() - 1) * squares.value()) / bottom.value()};
}

}  // namespace

Sampling find_sampling(std::string_view name) {
  if (name == "uniform") return Sampling::uniform;
  if (name == "by-size" || name == "by_size") return Sampling::by_size;
  throw UsageError("a reference is sampled 'uniform' or 'by-size', not '" + std::string(name) + "'");
}

std::vector<Estimate> estimate(const Table& table, std::span<const Count> candidate_sizes,
                               Sampling sampling) {
  constexpr std::array<std::string_view, 5> names{"pair_precision", "pair_recall", "bcubed_precision",
                                                  "bcubed_recall", "cluster_recall"};
  std::array<std::vector<Term>, names.size()> terms;
  for (ClusterId row = 0; row < table.rows(); ++row) {
    const double size = real(table.row_sizes()[row]);
    double right_links = 0;
    double links = 0;
    double precise = 0;
    double recalled = 0;
    double same = 0;
    table.row(row).for_each([&](ClusterId column, Count count) {
      const double items = real(count);
      right_links += items * (items - 1);
      links += items * (real(candidate_sizes[column]) - 1);
      precise += items * items / real(candidate_sizes[column]);
      recalled += items * items / size;
      same += count == table.row_sizes()[row] && count == candidate_sizes[column] ? 1 : 0;
    });
    const std::array<Term, names.size()> own{{{right_links, links},
                                              {right_links, size * (size - 1)},
                                              {precise, size},
                                              {recalled, size},
                                              {same, 1}}};
    const double chance = sampling == Sampling::by_size ? size : 1;  // of being drawn, in proportion
    for (std::size_t i = 0; i < names.size(); ++i)
      terms[i].push_back({own[i].top / chance, own[i].bottom / chance});
  }
  std::vector<Estimate> estimates(names.size());
  std::ranges::transform(names, terms, estimates.begin(), ratio_estimate);
  return estimates;
}

}  // namespace clustcmp

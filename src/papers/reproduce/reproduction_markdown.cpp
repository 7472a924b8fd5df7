#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "papers/reproduce/reproduction.hpp"
#include "report/figures.hpp"
#include "report/text_table.hpp"

namespace clustcmp {
namespace {

/// The first `left_columns` are aligned left, and the others right.
std::string markdown_table(std::vector<TextRow> rows, std::size_t left_columns) {
  const std::size_t columns = rows[0].size();
  TextRow rule(columns, "---:");
  std::fill_n(rule.begin(), left_columns, "---");
  rows.insert(rows.begin() + 1, rule);
  for (TextRow& row : rows) row[0].insert(0, "| ");
  return text_table(rows, std::string(left_columns, '<') + std::string(columns - left_columns, '>'), " | ");
}

std::string share(std::optional<double> mean, std::optional<double> deviation = std::nullopt) {
  if (!mean) return "";
  return deviation ? fmt::format("{:.4f} ± {:.4f}", *mean, *deviation) : fmt::format("{:.4f}", *mean);
}

std::string share(const Variation& ours, const Experiment& experiment) {
  return experiment.draws > 1 ? share(ours.mean, ours.deviation) : share(ours.mean);
}

/// Three digits, in the unit that suits them.
std::string duration(std::optional<double> seconds) {
  if (!seconds) return "";
  if (std::isinf(*seconds)) return "over 2 h";
  const auto [value, unit] = *seconds >= 1      ? std::pair(*seconds, "s")
                             : *seconds >= 1e-3 ? std::pair(*seconds * 1e3, "ms")
                                                : std::pair(*seconds * 1e6, "µs");
  return fmt::format("{:.{}f} {}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2, unit);
}

std::string sizes_table(std::span<const Outcome> table) {
  std::vector<TextRow> rows{{"Kind", "Items", "Clusters", "Our deviation", "Paper's deviation"}};
  for (const Outcome& outcome : table) {
    const Experiment& line = outcome.experiment;
    rows.push_back({std::string(line.kinds), with_commas(line.items), with_commas(line.clusters),
                    fmt::format("{:.3f}", outcome.size_std),
                    fmt::format("{:.3f}", line.paper_size_std.value_or(0))});
  }
  return "the standard deviation of the cluster sizes\n\n" + markdown_table(rows, 1);
}

std::string pairings_table(std::span<const Outcome> table) {
  const Experiment& first = table[0].experiment;
  std::vector<TextRow> rows{{first.data_file.empty() ? "Kinds" : "Candidate", "Method", "Our accuracy",
                             "Paper's accuracy", "Our normalized", "Paper's normalized", "Our time",
                             "Paper's time"}};
  for (const Outcome& outcome : table) {
    const Experiment& line = outcome.experiment;
    for (std::size_t method = 0; method < outcome.methods.size(); ++method) {
      const MethodOutcome& ours = outcome.methods[method];
      const PaperFigures& paper = line.paper[method];
      rows.push_back({std::string(line.kinds), std::string(pairing_registry<>[method].name),
                      share(ours.accuracy, line), share(paper.accuracy, paper.accuracy_std),
                      share(ours.normalized_accuracy, line), share(paper.normalized_accuracy),
                      duration(ours.seconds), duration(paper.seconds)});
    }
    rows.push_back(
        {std::string(line.kinds), "(counting)", "", "", "", "", duration(outcome.count_seconds), ""});
  }
  // Drops the columns in which the paper has no figure.
  for (std::size_t column = rows[0].size(); column-- > 0;) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const TextRow& row) { return !row[column].empty(); }))
      continue;
    for (TextRow& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return fmt::format("{}{}{}, {}, {}\n\n{}", first.data_file, first.data_file.empty() ? "" : ", ",
                     counted(first.items, "item"), counted(first.clusters, "cluster"),
                     counted(first.draws, "draw"), markdown_table(rows, 2));
}

}  // namespace

std::string reproduction_markdown(std::span<const Outcome> table) {
  return fmt::format("### Table {}: {}\n", table[0].experiment.table,
                     table[0].methods.empty() ? sizes_table(table) : pairings_table(table));
}

std::string reproduction_legend(std::uint64_t seed, const RunFigures& run) {
  return fmt::format(
      R"(Kinds are `b` for balanced and `u` for unbalanced, the reference first. Accuracy is a pairing's weight
over the optimal one, and normalized accuracy its weight over the larger of SMBP's and MMM's; ± is the
standard deviation over the draws. Times are per draw, and `(counting)` is drawing the labels and making
the table. The paper is Karbasian and Javadi's, and its times are of their Python on their machine.

Ours are from clustcmp {} with the seed {}, on {} of {}.
)",
      CLUSTCMP_VERSION, seed, counted(run.ranks, "rank"), counted(run.threads, "thread"));
}

}  // namespace clustcmp

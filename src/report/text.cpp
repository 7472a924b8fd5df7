#include "report/text.hpp"

#include <fmt/format.h>

#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/text_table.hpp"

namespace clustcmp {
namespace {

TextRow side_row(std::string name, const std::string& source, const SideSummary& side) {
  return {std::move(name), printable(source),
          fmt::format("{} of size {:.1f} ± {:.1f}", counted(side.clusters, "cluster"), side.size_mean,
                      side.size_std)};
}

std::string inputs_text(const Result& result) {
  std::string text = text_table({side_row("reference", result.reference_source, result.scores.reference),
                                 side_row("candidate", result.candidate_source, result.scores.candidate)},
                                "<<<");
  text +=
      fmt::format("{}, lined up by {}", counted(result.scores.items, "item"), printable(result.alignment()));
  if (result.left_out.total() > 0) text += fmt::format("; {} left out", with_commas(result.left_out.total()));
  if (result.absent_chunks > 0)
    text += fmt::format("; {} read as the fill value", counted(result.absent_chunks, "absent chunk"));
  return text + '\n';
}

std::string pairings_text(const Scores& scores) {
  std::vector<TextRow> rows{{"pairing", "pairs", "weight", "of items"}};
  if (scores.pairing("optimal") != nullptr) rows.front().emplace_back("of optimal");
  for (const auto& [name, pairing, seconds] : scores.pairings) {
    rows.push_back({name, with_commas(pairing.pairs), with_commas(pairing.weight),
                    percent(static_cast<double>(pairing.weight) / static_cast<double>(scores.items))});
    if (const auto share = scores.of_optimal(pairing)) rows.back().push_back(percent(*share));
  }
  return text_table(rows, "<>>>>");
}

std::string indices_text(const Scores& scores) {
  const bool are_defaults = std::ranges::equal(
      scores.indices, make_request(std::nullopt, std::nullopt).indices, {}, &IndexValue::name);
  const std::vector<IndexValue> shown = are_defaults ? headline_indices(scores.indices) : scores.indices;
  std::vector<TextRow> rows{{"index", "value", "range"}};
  for (const auto& [name, value] : shown) {
    rows.push_back({name, index_figure(value), std::string(find_index(name).range.text)});
  }
  std::string text = text_table(rows, "<><");
  if (shown.size() < scores.indices.size()) text += "More indices: --json, or --index all.\n";
  return text;
}

}  // namespace

std::string to_text(const Result& result) {
  std::string text = inputs_text(result);
  if (!result.scores.pairings.empty()) text += '\n' + pairings_text(result.scores);
  if (!result.scores.indices.empty()) text += '\n' + indices_text(result.scores);
  return text;
}

}  // namespace clustcmp

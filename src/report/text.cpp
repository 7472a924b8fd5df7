#include "report/text.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/tables.hpp"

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
  if (result.absent_chunks > 0)
    text += fmt::format("; {} read as the fill value", counted(result.absent_chunks, "absent chunk"));
  if (result.left_out.total() > 0) text += '\n' + left_out_sentences(result, '\n');
  return text + '\n';
}

std::string estimates_text(const Scores& scores) {
  constexpr double normal_quantile = 1.96;
  std::vector<TextRow> rows{{"estimate", "value", "standard error", "95% interval"}};
  for (const auto& [name, value, error] : scores.estimates) {
    rows.push_back({name, index_figure(value), index_figure(error)});
    if (!value || !error) continue;
    rows.back().push_back(fmt::format("{:.4f} to {:.4f}", std::max(0.0, *value - normal_quantile * *error),
                                      std::min(1.0, *value + normal_quantile * *error)));
  }
  return text_table(rows, "<>>>");
}

std::string groups_text(const Result& result, const Wording& wording) {
  const auto [rows, remark] = group_rows(result);
  if (remark.empty()) return fitted_table(rows);
  return fitted_table(rows) + remark +
         (wording.uses_keywords ? "; by_group() has all.\n" : "; --json has all.\n");
}

std::string pairings_text(const Scores& scores) {
  std::vector<TextRow> rows{{"pairing", "pairs", "weight", "of items"}};
  if (scores.pairing("optimal") != nullptr) rows.front().emplace_back("of optimal");
  for (const auto& [name, pairing, seconds] : scores.pairings) {
    rows.push_back({name, with_commas(pairing.pairs), with_commas(pairing.weight),
                    percent(real(pairing.weight) / real(scores.items))});
    if (const auto share = scores.of_optimal(pairing)) rows.back().push_back(percent(*share));
  }
  return text_table(rows, "<>>>>");
}

std::string indices_text(const Scores& scores, const Wording& wording) {
  const std::vector<IndexValue> shown =
      are_default_indices(names_of(scores.indices)) ? headline_indices(scores.indices) : scores.indices;
  std::vector<TextRow> rows{{"index", "value", "range"}};
  for (const auto& [name, value] : shown) {
    rows.push_back({name, index_figure(value), with_unit(find_index(name).range.text, name, scores.in_bits)});
  }
  std::string text = text_table(rows, "<><");
  if (shown.size() < scores.indices.size())
    text +=
        wording.uses_keywords ? "More indices: result.indices.\n" : "More indices: --json, or --index all.\n";
  return text;
}

}  // namespace

std::string to_text(const Result& result, const Wording& wording) {
  std::string text = inputs_text(result);
  if (!result.scores.estimates.empty()) text += '\n' + estimates_text(result.scores);
  if (!result.scores.objects.empty()) text += '\n' + fitted_table(object_rows(result.scores));
  if (result.has_groups) text += '\n' + groups_text(result, wording);
  if (!result.scores.pairings.empty()) text += '\n' + pairings_text(result.scores);
  if (!result.scores.indices.empty()) text += '\n' + indices_text(result.scores, wording);
  return text;
}

}  // namespace clustcmp

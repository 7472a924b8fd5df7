#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"
#include "report/tables.hpp"

namespace clustcmp::page {
namespace {

constexpr std::size_t most_cards = 8;

std::string verdict(const Scores& scores, const NamedPairing& named, double split, double merge) {
  if (split + merge == 0) return "The two clusterings are <b>the same</b>, apart from their labels at most.";
  const Pairing<Count>& pairing = named.pairing;
  return fmt::format(
      "With their clusters paired one to one ({}, {}), the two agree on <b>{}</b> of the items "
      "and differ on {}. Of the information they do not share, <b>{}</b> comes from the candidate "
      "splitting reference clusters, and <b>{}</b> from merging them.",
      named.name, counted(pairing.pairs, "pair"), percent_markup(real(pairing.weight) / real(scores.items)),
      counted(scores.items - pairing.weight, "item"), percent_markup(split / (split + merge)),
      percent_markup(merge / (split + merge)));
}

std::string figures_table(const std::vector<TextRow>& rows) {
  std::string html = R"(<div class="wide"><table>)";
  for (const TextRow& row : rows) {
    const std::string_view tag = &row == rows.data() ? "th" : "td";
    html += fmt::format("<tr><{}><bdi>{}</bdi>", tag, escape_markup(shortened(row[0], longest_text)));
    for (const std::string& cell : std::span(row).subspan(1))
      html += fmt::format(R"(<{} class="n">{})", tag, escape_markup(cell));
    html += '\n';
  }
  return html + "</table></div>";
}

std::string card(const IndexValue& index, const Scores& scores) {
  const IndexSpec& spec = find_index(index.name);
  return fmt::format(R"(<div class="card"><code>{}</code><b>{}</b>{}<small>{}</small></div>)", spec.name,
                     index_figure(index.value), with_unit(spec.summary, spec.name, scores.in_bits),
                     spec.range.text);
}

}  // namespace

std::string scores_section(const Scores& scores, const NamedPairing& pairing, const Sides& sides) {
  const std::vector<IndexValue> shown =
      scores.indices.size() > most_cards ? headline_indices(scores.indices) : scores.indices;
  std::string cards;
  for (const IndexValue& index : shown) cards += card(index, scores);
  return fmt::format(R"(<section><p class="verdict">{}</p><div class="cards">{}</div></section>)"
                     "\n",
                     verdict(scores, pairing, sides[0].scores.vi, sides[1].scores.vi), cards);
}

std::string objects_section(const Scores& scores) {
  if (scores.objects.empty()) return {};
  const ObjectScores& first = scores.objects.front();
  return fmt::format(
      "<section><h2>Objects</h2><p>The reference has {} and the candidate {}. Two match if their "
      "intersection over union (IoU) reaches the threshold. TP are the matches, and FP and FN the "
      "candidate's and the reference's objects without one.</p>{}</section>\n",
      counted(first.true_positives + first.false_negatives, "object"),
      with_commas(first.true_positives + first.false_positives), figures_table(object_rows(scores)));
}

std::string groups_section(const Result& result) {
  if (!result.has_groups) return {};
  const auto [rows, remark] = group_rows(result);
  return fmt::format(
      "<section><h2>Groups</h2><p>Each is scored by itself. Its clusters are the reference's and the "
      "candidate's. {}</p>{}</section>\n",
      remark.empty() ? "" : remark + ".", figures_table(rows));
}

std::string all_scores_section(const Scores& scores) {
  std::string html =
      R"(<section><h2>All scores</h2><table><tr><th>name<th class="n">value<th>what it measures<th>range)";
  for (const auto& [name, pairing, seconds] : scores.pairings) {
    html += fmt::format(
        R"(<tr><td><code>{}</code><td class="n">{}<td>items in its {}<td><small>0 to {}</small>)"
        "\n",
        name, with_commas(pairing.weight), counted(pairing.pairs, "pair"), with_commas(scores.items));
  }
  for (const auto& [name, value] : scores.indices) {
    const IndexSpec& spec = find_index(name);
    html += fmt::format(R"(<tr><td><code>{}</code><td class="n">{}<td>{}<td><small>{}</small>)"
                        "\n",
                        name, index_figure(value), with_unit(spec.summary, spec.name, scores.in_bits),
                        spec.range.text);
  }
  return html + "</table></section>\n";
}

}  // namespace clustcmp::page

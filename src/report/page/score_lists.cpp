#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

constexpr std::size_t most_cards = 8;

std::string share_of(double part, double whole) { return escape_markup(percent(part / whole)); }

std::string verdict(const Scores& scores, const NamedPairing& named, double split, double merge) {
  if (split + merge == 0) return "The two clusterings are <b>the same</b>, apart from their labels at most.";
  const Pairing<Count>& pairing = named.pairing;
  return fmt::format(
      "With their clusters paired one to one ({}, {}), the two agree on <b>{}</b> of the items and differ on "
      "{}. "
      "Of the information they do not share, <b>{}</b> comes from the candidate splitting reference "
      "clusters, "
      "and <b>{}</b> from merging them.",
      named.name, counted(pairing.pairs, "pair"), share_of(real(pairing.weight), real(scores.items)),
      counted(scores.items - pairing.weight, "item"), share_of(split, split + merge),
      share_of(merge, split + merge));
}

std::string card(const IndexValue& index) {
  const IndexSpec& spec = find_index(index.name);
  return fmt::format(R"(<div class="card"><code>{}</code><b>{}</b>{}<small>{}</small></div>)", spec.name,
                     index_figure(index.value), spec.summary, spec.range.text);
}

}  // namespace

std::string scores_section(const Scores& scores, const NamedPairing& pairing, const Sides& sides) {
  const std::vector<IndexValue> shown =
      scores.indices.size() > most_cards ? headline_indices(scores.indices) : scores.indices;
  std::string cards;
  for (const IndexValue& index : shown) cards += card(index);
  return fmt::format(R"(<section><p class="verdict">{}</p><div class="cards">{}</div></section>)"
                     "\n",
                     verdict(scores, pairing, sides[0].scores.vi, sides[1].scores.vi), cards);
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
                        name, index_figure(value), spec.summary, spec.range.text);
  }
  return html + "</table></section>\n";
}

}  // namespace clustcmp::page

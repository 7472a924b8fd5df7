#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "report/figures.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

/// A bar of a cluster's largest parts, and their names below it.
std::string parts_cell(const Side& side, const Side& other, const Spread& spread) {
  const Count size = side.sizes[spread.cluster];
  std::string bar;
  std::string names;
  Count rest = size;
  int shade = 0;
  for (const Part& part : spread.largest_parts) {
    const std::string colour =
        side.partners[spread.cluster] == part.other ? "paired" : fmt::format("part{}", shade++);
    bar += fmt::format(R"(<i class="{}" style="width:{:.2f}%"></i>)", colour,
                       100 * real(part.items) / real(size));
    names += fmt::format(R"(<span><i class="{}"></i><bdi>{}</bdi> <small>({})</small></span> )", colour,
                         other.label(part.other), with_commas(part.items));
    rest -= part.items;
  }
  if (rest > 0) {
    names += fmt::format("<span><i></i><small>{} more ({})</small></span>",
                         with_commas(spread.parts - spread.largest_parts.size()), with_commas(rest));
  }
  return fmt::format(R"(<td class="parts"><div class="bar">{}</div>{})", bar, names);
}

/// `measure` names the column of shares, and is empty for a table without one.
std::string spreads_table(const Side& side, const Side& other, const std::vector<Spread>& spreads,
                          std::string_view measure) {
  std::string html =
      fmt::format(R"(<table class="clusters"><tr><th>{} cluster<th class="n">items)", side.name);
  if (!measure.empty()) html += fmt::format(R"(<th class="n">of {})", measure);
  html += fmt::format("<th>its items, by {} cluster\n", other.name);
  for (const Spread& spread : spreads) {
    html += fmt::format(R"(<tr><td><bdi>{}</bdi><td class="n">{})", side.label(spread.cluster),
                        with_commas(side.sizes[spread.cluster]));
    if (!measure.empty()) html += R"(<td class="n">)" + escape_markup(percent(spread.share));
    html += parts_cell(side, other, spread) + '\n';
  }
  return html + "</table>";
}

std::string scattered_section(const Side& side, const Side& other, const SideDifferences& differences,
                              std::string_view verb, std::string_view measure) {
  const std::string body =
      differences.most_scattered.empty()
          ? fmt::format("<p>None: each {} cluster lies within one {} cluster.</p>", side.name, other.name)
          : fmt::format(
                "<p>Ranked by their share of <code>{}</code>, which is {} nats in all. "
                "A cluster's partner in the pairing is blue.</p>{}",
                measure, index_figure(differences.scatter),
                spreads_table(side, other, differences.most_scattered, measure));
  return fmt::format("<section><h2>The {} clusters most {}</h2>{}</section>\n", side.name, verb, body);
}

std::string unpaired_part(const Side& side, const Side& other, const SideDifferences& differences,
                          Count items) {
  if (differences.unpaired == 0) return fmt::format("<p>Every {} cluster has a partner.</p>", side.name);
  return fmt::format("<p>Without a partner: {}, with {} of the items.</p>{}",
                     counted(differences.unpaired, fmt::format("{} cluster", side.name)),
                     escape_markup(percent(real(differences.unpaired_items) / real(items))),
                     spreads_table(side, other, differences.largest_unpaired, ""));
}

}  // namespace

std::string clusters_sections(const Sides& sides, const std::array<SideDifferences, 2>& differences,
                              Count items) {
  return scattered_section(sides[0], sides[1], differences[0], "split", "vi_split") +
         scattered_section(sides[1], sides[0], differences[1], "merged", "vi_merge") +
         fmt::format("<section><h2>The largest unpaired clusters</h2>{}{}</section>\n",
                     unpaired_part(sides[0], sides[1], differences[0], items),
                     unpaired_part(sides[1], sides[0], differences[1], items));
}

}  // namespace clustcmp::page

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/precise.hpp"
#include "report/figures.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

constexpr std::size_t shown_scattered = 10;
constexpr std::size_t shown_unpaired = 6;
constexpr std::size_t shown_parts = 4;

using Clusters = std::vector<ClusterId>;

/// Up to `most` clusters with the largest positive `measure`, the lower label first among equals.
template <class Measure>
Clusters leading(const Side& side, std::size_t most, Measure measure) {
  Clusters kept;
  for (ClusterId cluster = 0; cluster < side.clusters(); ++cluster) {
    if (measure(cluster) <= (kept.size() == most ? measure(kept.back()) : 0)) continue;
    kept.insert(std::ranges::upper_bound(kept, measure(cluster), std::greater(), measure), cluster);
    if (kept.size() > most) kept.pop_back();
  }
  return kept;
}

Count unpaired_size(const Side& side, ClusterId cluster) {
  return side.partners[cluster] == no_cluster ? side.sizes[cluster] : 0;
}

/// A bar of a cluster's largest parts, and their names below it.
std::string parts_cell(const Side& side, const Side& other, ClusterId cluster,
                       const std::vector<Part>& parts) {
  const Count size = side.sizes[cluster];
  std::string bar;
  std::string names;
  Count rest = size;
  int shade = 0;
  for (const Part& part : parts) {
    const std::string colour =
        side.partners[cluster] == part.other ? "paired" : fmt::format("part{}", shade++);
    bar += fmt::format(R"(<i class="{}" style="width:{:.2f}%"></i>)", colour,
                       100 * real(part.items) / real(size));
    names += fmt::format(R"(<span><i class="{}"></i><bdi>{}</bdi> <small>({})</small></span> )", colour,
                         other.label(part.other), with_commas(part.items));
    rest -= part.items;
  }
  if (rest > 0) {
    names += fmt::format("<span><i></i><small>{} more ({})</small></span>",
                         with_commas(side.scores.clusters[cluster].parts - parts.size()), with_commas(rest));
  }
  return fmt::format(R"(<td class="parts"><div class="bar">{}</div>{})", bar, names);
}

/// `measure` names the column of shares, and is empty for a table without one.
std::string clusters_table(const Side& side, const Side& other, const Clusters& clusters,
                           const PartsByCluster& parts, std::string_view measure) {
  std::string html =
      fmt::format(R"(<table class="clusters"><tr><th>{} cluster<th class="n">items)", side.name);
  if (!measure.empty()) html += fmt::format(R"(<th class="n">of {})", measure);
  html += fmt::format("<th>its items, by {} cluster\n", other.name);
  for (const ClusterId cluster : clusters) {
    html += fmt::format(R"(<tr><td><bdi>{}</bdi><td class="n">{})", side.label(cluster),
                        with_commas(side.sizes[cluster]));
    if (!measure.empty())
      html += R"(<td class="n">)" + percent_markup(side.scores.clusters[cluster].vi.value() / side.scores.vi);
    html += parts_cell(side, other, cluster, parts.at(cluster)) + '\n';
  }
  return html + "</table>";
}

std::string scattered_section(const Side& side, const Side& other, const Clusters& clusters,
                              const PartsByCluster& parts, std::string_view verb, std::string_view measure) {
  const std::string body =
      clusters.empty()
          ? fmt::format("<p>None: each {} cluster lies within one {} cluster.</p>", side.name, other.name)
          : fmt::format(
                "<p>Ranked by their share of <code>{}</code>, which is {} {} in all. "
                "A cluster's partner in the pairing is blue.</p>{}",
                measure, index_figure(side.scores.vi * side.reading.result.scores.units_per_nat()),
                unit_name(side.reading.result.scores.in_bits),
                clusters_table(side, other, clusters, parts, measure));
  return fmt::format("<section><h2>The {} clusters most {}</h2>{}</section>\n", side.name, verb, body);
}

std::string unpaired_part(const Side& side, const Side& other, const Clusters& largest,
                          const PartsByCluster& parts, Count items) {
  if (largest.empty()) return fmt::format("<p>Every {} cluster has a partner.</p>", side.name);
  Count held = 0;
  for (ClusterId cluster = 0; cluster < side.clusters(); ++cluster) held += unpaired_size(side, cluster);
  return fmt::format(
      "<p>Without a partner: {}, with {} of the items.</p>{}",
      counted(std::ranges::count(side.partners, no_cluster), fmt::format("{} cluster", side.name)),
      percent_markup(real(held) / real(items)), clusters_table(side, other, largest, parts, ""));
}

}  // namespace

std::string clusters_sections(const Table& table, const Sides& sides) {
  BySide<Clusters> scattered;
  BySide<Clusters> unpaired;
  BySide<Clusters> shown;
  for (const int i : {0, 1}) {
    const Side& side = sides[i];
    scattered[i] = leading(side, shown_scattered,
                           [&](ClusterId cluster) { return side.scores.clusters[cluster].vi.value(); });
    unpaired[i] =
        leading(side, shown_unpaired, [&](ClusterId cluster) { return unpaired_size(side, cluster); });
    shown[i] = scattered[i];
    std::ranges::copy(unpaired[i], std::back_inserter(shown[i]));
  }
  const auto parts = largest_parts(table, shown, shown_parts);
  return scattered_section(sides[0], sides[1], scattered[0], parts[0], "split", "vi_split") +
         scattered_section(sides[1], sides[0], scattered[1], parts[1], "merged", "vi_merge") +
         fmt::format("<section><h2>The largest unpaired clusters</h2>{}{}</section>\n",
                     unpaired_part(sides[0], sides[1], unpaired[0], parts[0], table.items()),
                     unpaired_part(sides[1], sides[0], unpaired[1], parts[1], table.items()));
}

}  // namespace clustcmp::page

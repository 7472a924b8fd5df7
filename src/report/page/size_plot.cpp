#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/comparison.hpp"
#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

using Groups = std::vector<SizeGroup>;

// In pixels.
constexpr int plot_width = 560;
constexpr int plot_height = 200;
constexpr int side_margins = 80;
constexpr int top_margin = 8;
constexpr int bottom_margin = 44;

// Beyond these, a linear axis would press most clusters into its first pixel or two.
constexpr Count most_linear_size_ratio = 200;
constexpr ClusterId most_linear_clusters = 1000;

/// A logarithmic axis starts at 1, and any other at 0.
PlotAxis count_axis(Count most, bool logarithmic, int length) {
  return {logarithmic ? 1.0 : 0.0, real(most), {logarithmic, 1, 0, real(length)}};
}

long place(const PlotAxis& axis, double value) { return std::lround(axis.pixel(value)); }

/// A staircase of the sizes from the largest down, with a step for each change of pixel.
std::string curve(const Groups& groups, const PlotAxis& ranks, const PlotAxis& sizes) {
  std::string path = fmt::format("M0 {}", -place(sizes, real(groups.back().size)));
  std::pair<long, long> last{-1, -1};
  Count rank = 0;
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    rank += group->clusters;
    const std::pair point(place(sizes, real(group->size)), place(ranks, real(rank)));
    if (std::exchange(last, point) != point) path += fmt::format("V{}H{}", -point.first, point.second);
  }
  return path + "V0";
}

std::string plot(const Groups& reference, const Groups& candidate, ClusterId most_clusters) {
  const Count largest = std::max(reference.back().size, candidate.back().size);
  const bool wide =
      largest / std::min(reference.front().size, candidate.front().size) > most_linear_size_ratio;
  const PlotAxis sizes = count_axis(largest, wide, plot_height);
  const PlotAxis ranks = count_axis(most_clusters, wide && most_clusters > most_linear_clusters, plot_width);
  std::string axes;
  for (const double size : sizes.ticks()) {
    axes += fmt::format(
        R"(<path class="grid" d="M0 {0}H{1}"/><text x="-6" y="{0}" dy=".35em" text-anchor="end">{2}</text>)",
        -place(sizes, size), plot_width, short_count(size));
  }
  for (const double rank : ranks.ticks()) {
    axes += fmt::format(R"(<text x="{}" y="16" text-anchor="middle">{}</text>)", place(ranks, rank),
                        short_count(rank));
  }
  return fmt::format(
      R"svg(<svg role="img" aria-label="Cluster sizes" width="{0}" viewBox="-60 -{1} {0} {2}">{3})svg"
      R"svg(<text class="title" transform="rotate(-90)" y="-46">items</text>)svg"
      R"svg(<text class="title" y="36">clusters, from the largest down</text>)svg"
      R"svg(<path class="curve reference" d="{4}"/><path class="curve candidate" d="{5}"/></svg>)svg",
      plot_width + side_margins, plot_height + top_margin, top_margin + plot_height + bottom_margin, axes,
      curve(reference, ranks, sizes), curve(candidate, ranks, sizes));
}

/// The lower one, if there are two.
Count median_size(const Groups& groups, ClusterId clusters) {
  Count reached = 0;
  return std::ranges::find_if(groups,
                              [&](SizeGroup group) { return 2 * (reached += group.clusters) >= clusters; })
      ->size;
}

Count singletons(const Groups& groups) { return groups.front().size == 1 ? groups.front().clusters : 0; }

}  // namespace

std::string sizes_section(const Table& table) {
  Comparison comparison(table);
  const Groups& reference = comparison.reference().groups;
  const Groups& candidate = comparison.candidate().groups;
  const auto row = [](std::string_view name, Count left, Count right) {
    return fmt::format(R"(<tr><td>{}<td class="n">{}<td class="n">{})", name, with_commas(left),
                       with_commas(right));
  };
  return fmt::format(
      R"(<section><h2>Cluster sizes</h2><figure>{}<table class="sizes"><tr><th>)"
      R"(<th class="n reference">reference<th class="n candidate">candidate{}{}{}{}{}</table></figure></section>)"
      "\n",
      plot(reference, candidate, std::max(table.rows(), table.columns())),
      row("clusters", table.rows(), table.columns()),
      row("largest", reference.back().size, candidate.back().size),
      row("median", median_size(reference, table.rows()), median_size(candidate, table.columns())),
      row("smallest", reference.front().size, candidate.front().size),
      row("singletons", singletons(reference), singletons(candidate)));
}

}  // namespace clustcmp::page

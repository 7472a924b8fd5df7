#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/indices/comparison.hpp"
#include "clustcmp/core/precise.hpp"
#include "report/figures.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

using Groups = std::vector<SizeGroup>;

// In pixels.
constexpr int plot_width = 560;
constexpr int plot_height = 200;

/// An axis from 0, or if its values span a wide range, a logarithmic one from 1.
class Scale {
 public:
  Scale(double highest, bool logarithmic, int length) : logarithmic_(logarithmic), length_(length) {
    if (logarithmic) {
      step_ = std::ceil(std::log10(highest) / 6);
    } else {
      const double power = std::pow(10, std::floor(std::log10(std::max(1.0, highest / 3))));
      step_ = power * (highest / power > 15 ? 5 : highest / power > 6 ? 2 : 1);
    }
    end_ = level(highest) * 1.04;
  }

  [[nodiscard]] int place(double value) const {
    return static_cast<int>(std::lround(level(value) / end_ * length_));
  }

  [[nodiscard]] std::vector<Count> ticks() const {
    std::vector<Count> values;
    for (int tick = 0; tick * step_ <= end_ / 1.03; ++tick) {
      values.push_back(
          static_cast<Count>(std::round(logarithmic_ ? std::pow(10, tick * step_) : tick * step_)));
    }
    return values;
  }

 private:
  [[nodiscard]] double level(double value) const {
    return logarithmic_ ? std::log10(std::max(1.0, value)) : value;
  }

  bool logarithmic_;
  int length_;
  double step_;
  double end_;
};

/// A staircase of the sizes from the largest down, with a step for each change of pixel.
std::string curve(const Groups& groups, const Scale& ranks, const Scale& sizes) {
  std::string path = fmt::format("M0 {}", -sizes.place(real(groups.back().size)));
  std::pair<int, int> last{-1, -1};
  Count rank = 0;
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    rank += group->clusters;
    const std::pair point(sizes.place(real(group->size)), ranks.place(real(rank)));
    if (std::exchange(last, point) != point) path += fmt::format("V{}H{}", -point.first, point.second);
  }
  return path + "V0";
}

std::string plot(const Groups& reference, const Groups& candidate, ClusterId most_clusters) {
  const Count largest = std::max(reference.back().size, candidate.back().size);
  const bool wide = largest / std::min(reference.front().size, candidate.front().size) > 200;
  const Scale sizes(real(largest), wide, plot_height);
  const Scale ranks(most_clusters, wide && most_clusters > 1000, plot_width);
  std::string axes;
  for (const Count size : sizes.ticks()) {
    axes += fmt::format(
        R"(<path class="grid" d="M0 {0}H{1}"/><text x="-6" y="{0}" dy=".35em" text-anchor="end">{2}</text>)",
        -sizes.place(real(size)), plot_width, short_count(size));
  }
  for (const Count rank : ranks.ticks()) {
    axes += fmt::format(R"(<text x="{}" y="16" text-anchor="middle">{}</text>)", ranks.place(real(rank)),
                        short_count(rank));
  }
  return fmt::format(
      R"svg(<svg role="img" aria-label="Cluster sizes" width="{0}" viewBox="-60 -{1} {0} {2}">{3})svg"
      R"svg(<text class="title" transform="rotate(-90)" y="-46">items</text>)svg"
      R"svg(<text class="title" y="36">clusters, from the largest down</text>)svg"
      R"svg(<path class="curve reference" d="{4}"/><path class="curve candidate" d="{5}"/></svg>)svg",
      plot_width + 70, plot_height + 8, plot_height + 52, axes, curve(reference, ranks, sizes),
      curve(candidate, ranks, sizes));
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

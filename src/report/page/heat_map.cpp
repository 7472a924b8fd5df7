#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/precise.hpp"
#include "report/figures.hpp"
#include "report/markup.hpp"
#include "report/page/sections.hpp"

namespace clustcmp::page {
namespace {

// Lengths are in pixels.
constexpr std::size_t widest_map = 840;
constexpr std::size_t widest_cell = 46;
constexpr std::size_t least_labelled_cell = 11;
constexpr std::size_t least_numbered_cell = 28;
constexpr std::size_t character_width = 7;
constexpr std::size_t title_room = 26;
constexpr std::size_t least_map = 160;
constexpr double title_baseline = 16;
constexpr double margin = 8;

constexpr std::size_t longest_label = 32;  // in characters
constexpr std::size_t most_tooltips = 2000;

/// The least share of its row's items that gives a cell each shade.
constexpr std::array shade_shares{0.0, 0.001, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75};
constexpr std::size_t first_dark_shade = 6;
using Palette = std::array<std::string_view, shade_shares.size()>;
constexpr Palette paired_shades{"#dce9f8", "#cbdff5", "#b3d0f0", "#94bce9",
                                "#70a3de", "#4f8bd2", "#2f6fbe", "#174f96"};
constexpr Palette other_shades{"#fdf0e0", "#fde3c4", "#fcd09d", "#f9b671",
                               "#f39a48", "#e87c25", "#c95c10", "#9c4008"};

class HeatMap {
 public:
  HeatMap(const HeatGrid& grid, const Sides& sides)
      : grid_(grid),
        sides_(sides),
        cell_(std::min(widest_cell, widest_map / std::max(grid.bins[0].size(), grid.bins[1].size()))) {}

  /// It needs no style sheet, so that any program can show it.
  [[nodiscard]] Picture picture() const {
    const double left = real(label_room(0) + title_room);
    const double top = real((upright_columns() ? 2 * character_width : label_room(1)) + title_room);
    constexpr std::string_view title = "font-size='13' font-weight='600' fill='#1c2430'";
    return {real(std::max(length(1), least_map)) + left + margin,
            real(std::max(length(0), least_map / 2)) + top + margin,
            fmt::format("<g transform='translate({} {})' font-size='11' fill='#47515f'>{}{}{}{}{}{}{}</g>\n",
                        left, top,
                        svg_text(0, title_baseline - left, "end", "reference",
                                 fmt::format("transform='rotate(-90)' {}", title)),
                        svg_text(0, title_baseline - top, "start", "candidate", title), shaded_cells(),
                        frame(), axis(0), axis(1), cell_details())};
  }

 private:
  [[nodiscard]] std::size_t length(int side) const { return grid_.bins[side].size() * cell_; }
  [[nodiscard]] bool labelled(const Bin& bin) const {
    return bin.clusters == 1 && cell_ >= least_labelled_cell;
  }
  [[nodiscard]] bool upright_columns() const { return label_room(1) <= cell_ + character_width; }

  [[nodiscard]] std::string name(int side, const Bin& bin) const {
    return bin.clusters == 1 ? sides_[side].label(bin.first, longest_label)
                             : counted(bin.clusters, "cluster");
  }

  [[nodiscard]] std::size_t label_room(int side) const {
    std::size_t characters = 1;
    for (const Bin& bin : grid_.bins[side]) {
      if (labelled(bin)) characters = std::max(characters, sides_[side].text(bin.first).size());
    }
    return (std::min(characters, longest_label) + 1) * character_width;
  }

  [[nodiscard]] std::size_t shade(std::size_t row, std::size_t column) const {
    const double share = real(grid_.at(row, column)) / real(grid_.bins[0][row].items);
    return std::ranges::upper_bound(shade_shares, share) - shade_shares.begin() - 1;
  }

  template <class Visit>
  void for_each_filled(Visit visit) const {
    for (std::size_t row = 0; row < grid_.bins[0].size(); ++row) {
      for (std::size_t column = 0; column < grid_.bins[1].size(); ++column) {
        if (grid_.at(row, column) != 0) visit(row, column);
      }
    }
  }

  /// A path per colour, which takes a few bytes a cell.
  [[nodiscard]] std::string shaded_cells() const {
    std::array<std::array<std::string, shade_shares.size()>, 2> paths;
    for_each_filled([&](std::size_t row, std::size_t column) {
      const bool paired =
          row == column && row < grid_.paired_bins && grid_.paired_items[row] > grid_.at(row, row) / 2;
      paths[paired ? 0 : 1][shade(row, column)] += fmt::format("M{} {}.5h1", column, row);
    });
    std::string svg = fmt::format(R"svg(<g transform="scale({})" shape-rendering="crispEdges">)svg", cell_);
    for (std::size_t i = 0; i < shade_shares.size(); ++i) {
      svg += fmt::format(R"(<path stroke="{}" d="{}"/><path stroke="{}" d="{}"/>)", paired_shades[i],
                         paths[0][i], other_shades[i], paths[1][i]);
    }
    return svg + "</g>";
  }

  /// The border, and dashes where the unpaired clusters begin.
  [[nodiscard]] std::string frame() const {
    const std::size_t paired = grid_.paired_bins * cell_;
    std::string dashes;
    if (paired < length(0)) dashes += fmt::format("M0 {}H{}", paired, length(1));
    if (paired < length(1)) dashes += fmt::format("M{} 0V{}", paired, length(0));
    return fmt::format(
        R"(<rect fill="none" stroke="#b9c1cb" width="{}" height="{}"/><path fill="none" stroke="#66707e" stroke-dasharray="4 3" d="{}"/>)",
        length(1), length(0), dashes);
  }

  /// The paired clusters' labels and then the unpaired ones', or for either a caption in their place.
  [[nodiscard]] std::string axis(int side) const {
    return axis_part(side, 0, grid_.paired_bins, "paired") +
           axis_part(side, grid_.paired_bins, grid_.bins[side].size(), "unpaired");
  }

  [[nodiscard]] std::string axis_part(int side, std::size_t begin, std::size_t end,
                                      std::string_view kind) const {
    const std::span bins = std::span(grid_.bins[side]).subspan(begin, end - begin);
    std::string svg;
    if (std::ranges::all_of(bins, [&](const Bin& bin) { return labelled(bin); })) {
      for (std::size_t bin = begin; bin < end; ++bin) {
        const Bin& shown = grid_.bins[side][bin];
        svg +=
            axis_text(side, (real(bin) + 0.5) * real(cell_), side == 1 && !upright_columns(),
                      fmt::format("{}<title>{}</title>", name(side, shown), sides_[side].label(shown.first)));
      }
      return svg;
    }
    Count clusters = 0;
    for (const Bin& bin : bins) clusters += bin.clusters;
    const std::string caption = fmt::format("{} {}", with_commas(clusters), kind);
    if (caption.size() * character_width > bins.size() * cell_) return {};
    return axis_text(side, real((begin + end) * cell_) / 2, side == 0, caption);
  }

  [[nodiscard]] static std::string axis_text(int side, double place, bool turned, const std::string& text) {
    const bool along = turned == (side == 0);
    const double gap = along ? -10 : -5;
    const std::string_view near_end = side == 0 ? "end" : "start";
    return fmt::format(R"svg(<text transform="translate({} {}){}" dy=".35em" text-anchor="{}">{}</text>)svg",
                       side == 0 ? gap : place, side == 0 ? place : gap, turned ? " rotate(-90)" : "",
                       along ? "middle" : near_end, text);
  }

  /// Counts and tooltips, where there is room for them.
  [[nodiscard]] std::string cell_details() const {
    if (grid_.counts.size() - std::ranges::count(grid_.counts, 0) > most_tooltips) return {};
    std::string svg;
    for_each_filled([&](std::size_t row, std::size_t column) {
      const Count count = grid_.at(row, column);
      if (cell_ >= least_numbered_cell) {
        svg += fmt::format(
            R"(<text class="count" fill="{}" text-anchor="middle" x="{}" y="{}" dy=".35em">{}</text>)",
            shade(row, column) >= first_dark_shade ? "#fff" : "#1c2430", column * cell_ + cell_ / 2,
            row * cell_ + cell_ / 2, short_count(real(count)));
      }
      svg += fmt::format(
          R"(<rect class="tip" fill-opacity="0" x="{0}" y="{1}" width="{2}" height="{2}"><title>{3} → {4}: {5}</title></rect>)",
          column * cell_, row * cell_, cell_, name(0, grid_.bins[0][row]), name(1, grid_.bins[1][column]),
          counted(count, "item"));
    });
    return svg;
  }

  const HeatGrid& grid_;
  const Sides& sides_;
  std::size_t cell_;
};

Picture legend() {
  constexpr double left = 104;
  constexpr double step = 32;
  constexpr double line = 16;
  std::string svg = svg_text(left - margin, line, "end", "share of the row") +
                    svg_text(left - margin, 2 * line, "end", "in a pair") +
                    svg_text(left - margin, 3 * line, "end", "elsewhere");
  for (std::size_t shade = 0; shade < shade_shares.size(); ++shade) {
    const double x = left + step * real(shade);
    svg += svg_text(x, line, "start", fmt::format("{:g}%", 100 * shade_shares[shade]));
    for (const auto& [row, shades] : {std::pair(1, paired_shades), std::pair(2, other_shades)})
      svg += fmt::format("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'/>", x, row * line + margin / 2,
                         step - 1, line - 1, shades[shade]);
  }
  return {left + step * shade_shares.size() + margin, 3 * line + 2 * margin,
          "<g font-size='10.5' fill='#66707e'>" + svg + "</g>\n"};
}

std::string embedded(const Picture& picture, std::string_view name, std::string_view label) {
  return fmt::format(
      R"(<svg class="{0}" role="img" aria-label="{1}" width="{2}" viewBox="0 0 {2} {3}">{4}</svg>)", name,
      label, picture.width, picture.height, picture.markup);
}

std::string remarks(const HeatGrid& grid) {
  std::string text;
  if (grid.counts.size() > grid.paired_bins * grid.paired_bins)
    text += " Unpaired clusters lie beyond the dashes.";
  ClusterId most = 0;
  for (const auto& bins : grid.bins)
    most = std::max(most, std::ranges::max(bins, {}, &Bin::clusters).clusters);
  if (most > 1) text += fmt::format(" Up to {} share a row or column.", counted(most, "cluster"));
  return text;
}

}  // namespace

std::vector<Picture> heat_map(const HeatGrid& grid, const Sides& sides) {
  return {HeatMap(grid, sides).picture(), legend()};
}

std::string heat_map_section(const HeatGrid& grid, const Sides& sides) {
  return fmt::format(
      "<section><h2>Where the items go</h2><p>Rows are reference clusters, largest first, and their "
      "partners lie on the diagonal.{}</p>\n"
      "<figure>{}{}</figure></section>\n",
      remarks(grid), embedded(HeatMap(grid, sides).picture(), "map", "Heat map of the table"),
      embedded(legend(), "legend", "Its legend"));
}

}  // namespace clustcmp::page

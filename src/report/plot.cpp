#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/markup.hpp"

namespace clustcmp {
namespace {

// Lengths are in pixels.
constexpr double width = 800;
constexpr double height = 470;
constexpr double left = 90;
constexpr double right = 620;
constexpr double top = 70;
constexpr double bottom = 410;
constexpr double inset = 18;           // keeps the first and last points off the frame
constexpr double least_y_step = 1e-3;  // gives a flat curve an axis
// Okabe and Ito's colours, which stay apart for the colour-blind.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

std::string tick_text(double value) {
  return value >= 1000 && value < 1e9 ? with_commas(std::llround(value)) : fmt::format("{:.6g}", value);
}

std::string line(PlotPoint from, PlotPoint to, std::string_view attributes) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", from.x, from.y, to.x, to.y, attributes);
}

std::string frame(const Plot& plot, const PlotAxis& x, const PlotAxis& y) {
  std::string svg = svg_text(left, 30, "start", plot.title, "font-size='16' font-weight='bold'");
  for (const double tick : y.ticks()) {
    svg += line({left, y.pixel(tick)}, {right, y.pixel(tick)}, "stroke='#e4e4e4'");
    svg += svg_text(left - 8, y.pixel(tick) + 4, "end", tick_text(tick));
  }
  for (const double tick : x.ticks()) {
    svg += line({x.pixel(tick), bottom}, {x.pixel(tick), bottom + 5}, "stroke='#555'");
    svg += svg_text(x.pixel(tick), bottom + 20, "middle", tick_text(tick));
  }
  svg += line({left, bottom}, {right, bottom}, "stroke='#555'");
  svg += svg_text((left + right) / 2, bottom + 45, "middle", plot.x_label);
  return svg + svg_text(-(top + bottom) / 2, 20, "middle", plot.y_label, "transform='rotate(-90)'");
}

std::string mark_markup(const PlotMark& mark, const PlotAxis& x) {
  const double place = x.pixel(mark.x);
  return line({place, top - 8}, {place, bottom}, "stroke='#222' stroke-dasharray='3 3'") +
         svg_text(place, top - 14, place < width / 3 ? "start" : "middle", mark.caption);
}

/// The curve and its entry in the legend, if there is one.
std::string curve_markup(const Curve& curve, std::optional<std::size_t> entry, const PlotAxis& x,
                         const PlotAxis& y) {
  const std::string_view colour = palette[curve.colour % palette.size()];
  const std::string stroke = fmt::format("stroke='{}' stroke-width='2'", colour);
  const std::string pen = stroke + (curve.dashed ? " stroke-dasharray='6 4'" : "");
  std::string corners;
  std::string dots;
  for (const PlotPoint& point : curve.points) {
    corners += fmt::format("{:.1f},{:.1f} ", x.pixel(point.x), y.pixel(point.y));
    dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}' {}/>\n", x.pixel(point.x),
                        y.pixel(point.y), curve.dashed ? "white" : colour, stroke);
  }
  std::string svg = fmt::format("<polyline points='{}' fill='none' {}/>\n", corners, pen) + dots;
  if (!entry) return svg;
  const double level = top + 8 + 22 * static_cast<double>(*entry);
  return svg + line({right + 16, level}, {right + 42, level}, pen) +
         svg_text(right + 48, level + 4, "start", curve.name);
}

}  // namespace

Picture picture_of(const Plot& plot) {
  std::vector<PlotPoint> points;
  for (const Curve& curve : plot.curves)
    points.insert(points.end(), curve.points.begin(), curve.points.end());
  const auto [leftmost, rightmost] = std::ranges::minmax(points, {}, &PlotPoint::x);
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &PlotPoint::y);
  const PlotAxis x(leftmost.x, rightmost.x, {plot.logarithmic, 1, left + inset, right - inset});
  const PlotAxis y(plot.logarithmic ? lowest.y : std::min(0.0, lowest.y), highest.y,
                   {plot.logarithmic, least_y_step, bottom, top});

  std::string svg = frame(plot, x, y);
  if (plot.mark) svg += mark_markup(*plot.mark, x);
  for (std::size_t entry = 0; entry < plot.curves.size(); ++entry)
    svg +=
        curve_markup(plot.curves[entry], plot.curves.size() > 1 ? std::optional(entry) : std::nullopt, x, y);
  return {width, height, std::move(svg)};
}

}  // namespace clustcmp

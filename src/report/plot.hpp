#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/svg.hpp"

namespace clustcmp {

struct PlotPoint {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string name;
  std::vector<PlotPoint> points;  // by x; on a logarithmic axis, all positive
  std::size_t colour = 0;         // a place in the palette
  bool dashed = false;
};

/// A vertical line with a caption.
struct PlotMark {
  double x = 0;
  std::string caption;
};

struct Plot {
  std::string title;
  std::string x_label;  // x counts something, so its ticks are whole numbers
  std::string y_label;
  bool logarithmic = false;   // both axes; otherwise y reaches to 0
  std::vector<Curve> curves;  // with at least one point among them
  std::optional<PlotMark> mark;
};

/// A line chart.
[[nodiscard]] Picture picture_of(const Plot& plot);
[[nodiscard]] inline std::string to_svg(const Plot& plot) { return svg_file(plot.title, {picture_of(plot)}); }

}  // namespace clustcmp

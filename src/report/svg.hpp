#pragma once

#include <string>
#include <string_view>
#include <vector>

// Pieces of SVG files. Every text is escaped.
namespace clustcmp {

/// Markup that fills a rectangle from the origin, in pixels.
struct Picture {
  double width = 0;
  double height = 0;
  std::string markup;
};

[[nodiscard]] std::string svg_text(double x, double y, std::string_view anchor, std::string_view content,
                                   std::string_view attributes = "");

/// A whole file, with the pictures one below the other.
[[nodiscard]] std::string svg_file(std::string_view title, const std::vector<Picture>& pictures);

}  // namespace clustcmp

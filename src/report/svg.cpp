#include "report/svg.hpp"

#include <fmt/format.h>

#include "report/markup.hpp"

namespace clustcmp {

std::string svg_text(double x, double y, std::string_view anchor, std::string_view content,
                     std::string_view attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, attributes,
                     escape_markup(content));
}

std::string svg_file(std::string_view title, const std::vector<Picture>& pictures) {
  Picture all;
  for (const Picture& picture : pictures) {
    all.markup += all.height == 0
                      ? picture.markup
                      : fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", all.height, picture.markup);
    all.width = std::max(all.width, picture.width);
    all.height += picture.height;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#222'>\n"
      "<title>{2}</title>\n<rect width='{0}' height='{1}' fill='white'/>\n{3}</svg>\n",
      all.width, all.height, escape_markup(title), all.markup);
}

}  // namespace clustcmp

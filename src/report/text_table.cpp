#include "report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clustcmp {
namespace {

/// The columns that a text takes on a terminal, as fmt reckons them when it pads.
std::size_t display_width(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment, std::string_view gap) {
  std::vector<std::size_t> widths(alignment.size());
  for (const TextRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      line += (alignment[i] == '<' ? row[i] + padding : padding + row[i]).append(gap);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace clustcmp

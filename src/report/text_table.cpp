#include "report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/markup.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t widest_name = 44;

}  // namespace

std::size_t display_width(std::string_view text) {
  // fmt does not tell a width, but pads a text by what it lacks of one, and none is wider than its bytes.
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::string shortened(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return text;
  const auto is_within_character = [&](std::size_t place) {
    return place < text.size() && (text[place] & 0xc0) == 0x80;
  };
  // No character is wider than it has bytes.
  std::size_t head = width / 3;
  std::size_t tail = text.size() - (width - head - 1);
  while (head > 0 && is_within_character(head)) --head;
  while (is_within_character(tail)) ++tail;
  return text.substr(0, head) + "…" + text.substr(tail);
}

SplitNames without_common_start(std::vector<std::string> names) {
  std::string start = names.front().substr(0, names.front().size() - 1);
  for (const std::string& name : names) start.erase(std::ranges::mismatch(start, name).in1, start.end());
  start.erase(start.find_last_of(":/") + 1);
  for (std::string& name : names) name.erase(0, start.size());
  return {std::move(start), std::move(names)};
}

SourceNames source_names(const std::vector<std::string>& sources) {
  SourceNames names{"", sources};
  if (std::ranges::any_of(sources,
                          [](const std::string& source) { return display_width(source) > widest_name; })) {
    constexpr std::string_view lead = "The names start with ";
    auto [start, rests] = without_common_start(sources);
    if (!start.empty())
      names = {fmt::format("{}{}\n", lead, shortened(printable(start), line_width - lead.size())),
               std::move(rests)};
  }
  for (std::string& name : names.shown) name = shortened(printable(name), widest_name);
  return names;
}

std::string fitted_table(std::vector<TextRow> rows) {
  constexpr std::size_t gap = 2;
  constexpr std::size_t number_room = 4;  // before a source's name
  std::vector<std::size_t> widths(rows.front().size());
  for (TextRow& row : rows) {
    row[0] = shortened(row[0], widest_name + number_room);
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  std::string text;
  for (std::size_t begin = 1, end = 1; begin < widths.size(); begin = end) {
    std::size_t used = widths[0] + gap + widths[end++];
    while (end < widths.size() && used + gap + widths[end] <= line_width) used += gap + widths[end++];
    std::vector<TextRow> part;
    for (const TextRow& row : rows) {
      part.push_back({row[0]});
      std::ranges::copy(std::span(row).subspan(begin, end - begin), std::back_inserter(part.back()));
    }
    text += (begin > 1 ? "\n" : "") + text_table(part, '<' + std::string(end - begin, '>'));
  }
  return text;
}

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

#include "clustcmp/core/labels/csv_text.hpp"

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp {
namespace {

bool starts_with_any(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.find(text.front()) != std::string_view::npos;
}

bool needs_quotes(std::string_view text) {
  const auto is_syntax = [](char c) {
    return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\r' || c == '\n';
  };
  // A bare NA or null would read back as a missing label.
  return std::ranges::any_of(text, is_syntax) || starts_with_any(text, " #") || text.ends_with(' ') ||
         MissingWords().among_words(text);
}

}  // namespace

void append_csv_text(std::string& line, std::string_view text, bool always_mark) {
  const bool quoted = needs_quotes(text);
  if (quoted) line += '"';
  if (always_mark || starts_with_any(text, "=+-@'\t\r")) line += '\'';
  if (!quoted) {
    line += text;
    return;
  }
  for (const char character : text) {
    if (character == '"') line += '"';
    line += character;
  }
  line += '"';
}

void append_csv_label(std::string& line, const Labels& labels, ClusterId cluster) {
  if (labels.is_text()) return append_csv_text(line, labels.text(cluster));
  line += labels.name(cluster);
}

}  // namespace clustcmp

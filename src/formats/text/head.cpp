#include "formats/text/head.hpp"

#include <algorithm>
#include <set>

#include "clustcmp/core/labels/number_text.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

constexpr std::ptrdiff_t least_lines = 32;
constexpr std::size_t most_lines = 512;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, line_length(text)));
  return lines;
}

bool is_blank_line(std::string_view line) {
  return line.find_first_not_of(" \t\r\n") == std::string_view::npos;
}
bool is_unmarked(std::string_view line) { return !line.starts_with('#') && !is_blank_line(line); }

/// As #1 or #ff0000, which may be a label, and unlike "# note" or "##fileformat".
bool is_hash_word(std::string_view line) {
  return line.starts_with('#') && line.size() > 1 && std::isalnum(static_cast<unsigned char>(line[1])) != 0;
}

std::vector<std::string> texts_of(std::span<const RawField> fields) {
  std::vector<std::string> texts(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i)
    RawField{trim_spaces(fields[i].raw), fields[i].quoted}.append_to(texts[i]);
  return texts;
}

}  // namespace

bool is_enough_for_a_head(std::string_view text) {
  return std::ranges::count_if(lines_of(text), is_unmarked) >= least_lines;
}

Head::Head(std::string text) : text_(std::move(text)) {
  const std::vector<std::string_view> lines = lines_of(text_);
  const auto below = std::ranges::find_if(lines, is_unmarked);
  std::set<std::string_view> seen;
  const auto repeats = [&](std::string_view line) { return is_hash_word(line) && !seen.insert(line).second; };
  const bool has_hash_labels = below == lines.end() || std::any_of(below, lines.end(), is_hash_word) ||
                               std::any_of(lines.begin(), below, repeats);
  for (const std::string_view line : std::span(lines.begin(), below)) {
    if (same_name(line.substr(0, 4), "#N/A") || (has_hash_labels && is_hash_word(line))) break;
    above_.emplace_back(line);
    body_ += line.size();
  }
}

std::vector<Line> Head::lines(Separator separator) const {
  std::vector<Line> lines;
  std::vector<RawField> fields;
  bool after_gap = false;
  for (std::size_t begin = body_; begin < text_.size() && lines.size() < most_lines;) {
    const auto length = split_record(std::string_view(text_).substr(begin), separator, fields);
    if (!length) break;
    // A lone "" is how pandas writes a missing label.
    const bool is_gap =
        std::ranges::all_of(fields, &RawField::is_blank) && !(separator == no_separator && fields[0].quoted);
    if (!is_gap) lines.push_back({begin, begin + *length, texts_of(fields), fields[0].quoted, after_gap});
    after_gap = is_gap;
    begin += *length;
  }
  return lines;
}

std::vector<std::string> Head::last_comment(Separator separator) const {
  const auto last = std::find_if_not(above_.rbegin(), above_.rend(), is_blank_line);
  std::vector<RawField> fields;
  if (last == above_.rend() || !split_record(std::string_view(*last).substr(1), separator, fields)) return {};
  return texts_of(fields);
}

std::optional<Line> Head::hash_word_above(Separator separator) const {
  std::vector<RawField> fields;
  if (above_.empty() || !is_hash_word(above_.back()) || !split_record(above_.back(), separator, fields))
    return std::nullopt;
  return Line{body_ - above_.back().size(), body_, texts_of(fields)};
}

void Head::keep_line_above() {
  body_ -= above_.back().size();
  above_.pop_back();
}

}  // namespace clustcmp

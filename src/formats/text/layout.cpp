#include "formats/text/layout.hpp"

#include <algorithm>

#include "formats/names.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t most_title_lines = 20;

std::size_t filled_fields(const Line& line) {
  return line.fields.size() - std::ranges::count(line.fields, "");
}

enum class HashLine { comment, row, unsure };

/// Finds the top of the table among the first lines.
class TopFinder {
 public:
  TopFinder(std::vector<Line> lines, std::size_t columns, std::span<const std::string> names)
      : lines_(std::move(lines)), columns_(columns), names_(names) {
    // A separator at the end of each row but the header adds no column.
    const auto ends_empty = [&](const Line& line) {
      return !fits(line) || line.fields[columns_ - 1].empty();
    };
    const auto first = std::ranges::find_if(lines_, [&](const Line& line) { return fits(line); });
    if (first != lines_.begin() && first[-1].fields.size() + 1 == columns_ &&
        std::ranges::all_of(lines_, ends_empty)) {
      --columns_;
    }
  }

  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] const Line& line(std::size_t index) const { return lines_[index]; }

  /// The first line of the table: its header if it has one.
  [[nodiscard]] std::size_t top() const {
    const std::size_t first =
        std::ranges::find_if(lines_, [&](const Line& line) { return fits(line); }) - lines_.begin();
    const std::size_t last = std::min(first + most_title_lines, lines_.size() - 1);
    for (std::size_t index = first; index <= last; ++index) {
      if (fits(lines_[index]) && holds_name(lines_[index].fields)) return index;
    }
    for (std::size_t index = first;
         index < last && (may_be_title(index) || (index > first && filled_fields(lines_[index]) == 0));
         ++index) {
      if (!fits(lines_[index + 1])) continue;
      if (looks_like_header(index + 1) || (lines_[index + 1].after_gap && is_set_apart(index)))
        return index + 1;
    }
    return first;
  }

  [[nodiscard]] bool holds_name(const std::vector<std::string>& fields) const {
    return std::ranges::any_of(names_, [&](const std::string& name) {
      const Key number = plain_number(name);
      if (number >= 1 && number <= static_cast<Key>(columns_)) return false;
      return std::ranges::any_of(fields, [&](const std::string& field) { return same_name(field, name); });
    });
  }

  [[nodiscard]] std::vector<std::size_t> numeric_below(std::size_t index) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < columns_; ++column) {
      if (is_word(lines_[index].fields[column]) && !occurs_below(index, column, is_word) &&
          occurs_below(index, column, is_number)) {
        found.push_back(column);
      }
    }
    return found;
  }

  /// The names in the line above `top`, if it is one field short as R writes it over row names.
  [[nodiscard]] std::vector<std::string> short_header(std::size_t top) const {
    if (top == 0 || lines_[top].after_gap) return {};
    const Line& above = lines_[top - 1];
    if (above.fields.size() + 1 != columns_ || holds_name(lines_[top].fields)) return {};
    const bool is_above_data =
        above.quoted || std::ranges::any_of(lines_[top].fields, is_number) || recurs(top, 1);
    if (!holds_name(above.fields) && (looks_like_header(top) || !is_above_data)) return {};
    std::vector<std::string> names = above.fields;
    names.emplace(names.begin());
    return names;
  }

  /// True if a line above the table could hardly be one of its rows, even a damaged one.
  [[nodiscard]] bool is_clear_title(std::size_t index, std::string_view text, std::size_t top) const {
    const Line& title = lines_[index];
    if (text.starts_with("sep=") || filled_fields(title) == 0) return true;
    if (!is_word(title.fields[0]) || text.find(' ') > title.fields[0].size()) return false;
    if (columns_ == 1) return is_number(lines_[top].fields[0]) && !occurs_below(top, 0, is_word);
    return !fits(title) || filled_fields(title) == 1;
  }

  /// What the first line is, given that it starts with # and a letter or digit.
  [[nodiscard]] HashLine judge_hash_line(Separator separator) const {
    const std::vector<std::string>& fields = lines_[0].fields;
    const std::string word = fields[0].substr(1);
    if (lines_.size() < 2 || !fits(lines_[0]) || !fits(lines_[1]) ||
        word.find_first_of(" =:") != std::string::npos || holds_name({word}) || holds_name(fields) ||
        holds_name(lines_[1].fields) || looks_like_header(1)) {
      return HashLine::comment;
    }
    const auto is_over_numbers = [&](std::size_t column) { return column > 0 || columns_ == 1; };
    if (std::ranges::any_of(numeric_below(0), is_over_numbers)) return HashLine::comment;
    const auto is_hex = [](unsigned char byte) { return std::isxdigit(byte) != 0; };
    if (std::ranges::any_of(word, is_digit) && (columns_ > 1 || std::ranges::all_of(word, is_hex)))
      return HashLine::row;
    if (separator == ' ') return HashLine::comment;
    for (std::size_t column = 1; column < columns_; ++column) {
      if (!fields[column].empty() && recurs(0, column)) return HashLine::row;
    }
    return std::ranges::any_of(fields, is_number) ? HashLine::unsure : HashLine::comment;
  }

 private:
  [[nodiscard]] bool fits(const Line& line) const {
    return line.fields.size() >= columns_ &&
           std::ranges::all_of(std::span(line.fields).subspan(columns_), &std::string::empty);
  }

  template <class Test>
  [[nodiscard]] bool occurs_below(std::size_t index, std::size_t column, Test test) const {
    return std::ranges::any_of(std::span(lines_).subspan(index + 1),
                               [&](const Line& line) { return fits(line) && test(line.fields[column]); });
  }

  [[nodiscard]] bool recurs(std::size_t index, std::size_t column) const {
    return occurs_below(index, column,
                        [&](std::string_view cell) { return cell == lines_[index].fields[column]; });
  }

  [[nodiscard]] bool looks_like_header(std::size_t index) const {
    return !numeric_below(index).empty() ||
           (columns_ > 1 && is_usual_id_name(lines_[index].fields[0]) && !recurs(index, 0));
  }

  /// A spreadsheet pads a title with separators, and in a single column a title looks like a label.
  [[nodiscard]] bool may_be_title(std::size_t index) const {
    const std::string& first = lines_[index].fields[0];
    if (!fits(lines_[index])) return true;
    if (first.empty() || is_number(first) || is_missing_word(first) || recurs(index, 0)) return false;
    if (columns_ == 1) return first.find(' ') != std::string::npos || lines_[index + 1].after_gap;
    const auto is_fuller = [&](const Line& line) {
      return filled_fields(line) > filled_fields(lines_[index]);
    };
    return std::ranges::any_of(std::span(lines_).subspan(index + 1), is_fuller);
  }

  /// True if an empty row below this line makes it a title, rather than a header or a row with gaps.
  [[nodiscard]] bool is_set_apart(std::size_t index) const {
    const bool is_phrase = lines_[index].fields[0].find(' ') != std::string::npos;
    return is_phrase && filled_fields(lines_[index]) == 1;
  }

  std::vector<Line> lines_;
  std::size_t columns_;
  std::span<const std::string> names_;
};

/// Takes back the rows, such as "#1,4", that were passed over as comments.
void keep_hash_rows(Head& head, const Dialect& dialect, std::span<const std::string> names) {
  std::vector<Line> lines;
  while (const std::optional<Line> above = head.hash_word_above(dialect.separator)) {
    if (lines.empty()) lines = head.lines(dialect.separator);
    lines.insert(lines.begin(), *above);
    const HashLine kind = TopFinder(lines, dialect.columns, names).judge_hash_line(dialect.separator);
    if (kind == HashLine::comment) return;
    if (kind == HashLine::unsure) {
      throw UnclearLine{
          above->begin,
          "it may be a comment or a row; put a space after the # of a comment, or quotes around a value"};
    }
    head.keep_line_above();
    lines.resize(std::min(lines.size(), most_title_lines));  // so that many such rows stay cheap
  }
}

}  // namespace

std::uint64_t later_begin(Head head, const Layout& layout) {
  keep_hash_rows(head, layout.dialect, layout.header_above);
  const std::vector<std::string>& header = layout.header_above;
  const std::vector<std::string> comment = head.last_comment(layout.dialect.separator);
  const auto shared = std::ranges::find_first_of(comment, header, same_name);
  if (comment.size() == header.size() && comment != header && shared != comment.end())
    throw UnclearLine{0, "it has another header than the first file; give all files one header"};
  return head.body();
}

Layout find_layout(Head head, const Dialect& dialect, std::span<const std::string> names,
                   bool starts_with_data) {
  keep_hash_rows(head, dialect, names);
  std::vector<Line> lines = head.lines(dialect.separator);
  if (lines.empty()) throw UnclearLine{head.body(), "a quote is not closed"};
  const TopFinder finder(std::move(lines), dialect.columns, names);
  std::size_t top = finder.top();

  Layout layout{{dialect.separator, finder.columns()}};
  layout.header_above = finder.short_header(top);
  const bool has_header = finder.holds_name(finder.line(top).fields) || !layout.header_above.empty();
  for (std::size_t index = 0; index < top && !has_header; ++index) {
    if (finder.is_clear_title(index, head.text(finder.line(index)), top)) continue;
    if (starts_with_data) top = index;
    if (!starts_with_data) layout.unclear_title = finder.line(index).begin;
    break;
  }
  layout.begin = finder.line(top).begin;
  layout.first_line = finder.line(top).fields;
  layout.first_line.resize(finder.columns());
  layout.holds_name = finder.holds_name(layout.first_line);
  std::vector<std::string> comment = head.last_comment(dialect.separator);
  if (top == 0 && !layout.holds_name && comment.size() == finder.columns() && finder.holds_name(comment))
    layout.header_above = std::move(comment);
  return layout;
}

}  // namespace clustcmp

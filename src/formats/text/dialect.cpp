#include "formats/text/dialect.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clustcmp {
namespace {

/// The head as one separator splits it.
struct Trial {
  Dialect dialect;
  std::vector<Line> lines;  // those with the usual number of fields
  std::size_t others = 0;
};

Trial try_separator(const Head& head, Separator separator) {
  Trial trial{{separator, 1}, head.lines(separator)};
  std::map<std::size_t, std::size_t> widths;
  for (const Line& line : trial.lines) ++widths[line.fields.size()];
  std::size_t most = 0;
  for (const auto& [width, lines] : widths) {
    if (lines >= most) trial.dialect.columns = width;
    most = std::max(most, lines);
  }
  trial.others = std::erase_if(trial.lines,
                               [&](const Line& line) { return line.fields.size() != trial.dialect.columns; });
  return trial;
}

bool splits(const Trial& trial) { return trial.dialect.columns > 1; }

/// False if each comma is a decimal one or is followed by a space, as in a file of semicolons.
bool has_separating_comma(const Trial& trial) {
  for (const Line& line : trial.lines) {
    for (const std::string& field : line.fields) {
      for (std::size_t i = 0; (i = field.find(',', i)) != std::string::npos; ++i) {
        if (field[i + 1] != ' ' && !is_number(field)) return true;
      }
    }
  }
  return false;
}

std::size_t distinct_values(const Trial& trial, std::size_t column) {
  std::set<std::string_view> values;
  for (const Line& line : trial.lines) values.insert(line.fields[column]);
  return values.size();
}

bool is_numeric(const Trial& trial, std::size_t column) {
  return std::all_of(trial.lines.begin() + 1, trial.lines.end(), [&](const Line& line) {
    return is_number(line.fields[column]) || is_missing_word(line.fields[column]);
  });
}

/// True if the values are more like "c1" and "c2" than like the T and B of "T cell" and "B cell".
bool are_like_ids(const Trial& trial, std::size_t column) {
  constexpr std::size_t most_named_kinds = 20;
  const auto has_digit = [&](const Line& line) { return std::ranges::any_of(line.fields[column], is_digit); };
  const bool numbers_clusters = column > 0 && is_numeric(trial, column);  // as in "cluster 4"
  return !numbers_clusters &&
         (trial.lines.size() > most_named_kinds || std::ranges::all_of(trial.lines, has_digit));
}

/// Tells "cell_1 4" from "T cell" and "cluster 4".
bool spaces_separate(const Trial& trial, std::span<const std::string> names, const FindWords& find_words) {
  const std::vector<std::string>& first_line = trial.lines.front().fields;
  const std::size_t lines = trial.lines.size();
  const auto names_a_part = [&](const std::string& name) {
    return plain_number(name) > 1 || std::ranges::count(first_line, name) > 0;
  };
  if (std::ranges::any_of(names, names_a_part) || std::ranges::all_of(trial.lines, &Line::quoted))
    return true;
  bool all_numeric = lines > 1;
  bool head_shows_ids = false;
  for (std::size_t column = 0; column < first_line.size(); ++column) {
    all_numeric = all_numeric && is_numeric(trial, column);
    head_shows_ids = head_shows_ids || are_nearly_all(distinct_values(trial, column), lines);
  }
  if (all_numeric || !head_shows_ids || lines <= trial.others) return all_numeric;

  const std::vector<WordColumn> words = find_words(first_line);
  const auto ids = std::ranges::find_if(words, &WordColumn::holds_ids);
  std::size_t informative_columns = 0;
  for (std::size_t column = 0; column < words.size(); ++column)
    informative_columns += words[column].varies || !is_word(first_line[column]) ? 1 : 0;
  if (ids == words.end()) return false;
  if (informative_columns > 1 || std::ranges::count(names, "1") > 0 ||
      !are_like_ids(trial, ids - words.begin()))
    return informative_columns > 1;
  throw UnclearLine{
      trial.lines.front().begin,
      "each line may be an id beside the same label, or a label of its own; name the labels' column, as "
      "in FILE:2, or give FILE:1 for whole lines"};
}

}  // namespace

Dialect find_dialect(const Head& head, std::span<const std::string> names, const FindWords& words) {
  Trial best = try_separator(head, '\t');
  for (const Separator separator : {';', ','}) {
    Trial trial = try_separator(head, separator);
    if (!splits(trial)) continue;
    const bool wins_tie = best.dialect.separator == ';' && has_separating_comma(best);
    if (!splits(best) || trial.others < best.others || (trial.others == best.others && wins_tie))
      best = std::move(trial);
  }
  if (splits(best)) return best.dialect;
  const Trial spaced = try_separator(head, ' ');
  return splits(spaced) && spaces_separate(spaced, names, words) ? spaced.dialect : Dialect();
}

}  // namespace clustcmp

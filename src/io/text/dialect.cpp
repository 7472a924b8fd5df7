#include "io/text/dialect.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/text/spaced_ids.hpp"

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
    if (lines >= most) most = lines, trial.dialect.columns = width;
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

/// Tells "cell_1 4" from "T cell" and "cluster 4".
bool spaces_separate(const Trial& trial, const std::deque<TextFile>& files,
                     std::span<const std::string> names, const Execution& execution) {
  const std::size_t columns = trial.dialect.columns;
  const std::size_t lines = trial.lines.size();
  const auto names_a_part = [&](const std::string& name) {
    return plain_number(name) > 1 || std::ranges::count(trial.lines.front().fields, name) > 0;
  };
  if (std::ranges::any_of(names, names_a_part) || std::ranges::all_of(trial.lines, &Line::quoted))
    return true;
  bool all_numeric = lines > 1;
  bool starts_with_ids = false;
  for (std::size_t column = 0; column < columns; ++column) {
    all_numeric = all_numeric && is_numeric(trial, column);
    starts_with_ids = starts_with_ids || are_nearly_all(distinct_values(trial, column), lines);
  }
  return all_numeric || (starts_with_ids && lines > trial.others &&
                         spaces_leave_ids(files, trial.lines.front().fields, execution));
}

}  // namespace

Dialect find_dialect(const Head& head, const std::deque<TextFile>& files, std::span<const std::string> names,
                     const Execution& execution) {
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
  return splits(spaced) && spaces_separate(spaced, files, names, execution) ? spaced.dialect : Dialect();
}

}  // namespace clustcmp

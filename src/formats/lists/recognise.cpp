#include "formats/lists/recognise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "clustcmp/core/labels/number_text.hpp"
#include "formats/names.hpp"
#include "formats/text/dialect.hpp"

namespace clustcmp {
namespace {

/// The start of a file's first lines, without comments and without the `NAME:` in front.
struct Glimpse {
  std::string text;
  std::size_t lines = 0;
  std::size_t names = 0;
  std::uint64_t end = 0;  // in the file
  bool is_whole = false;

  void add(std::string_view line) {
    if (line.empty() || line.starts_with('#')) return;
    const std::size_t name = name_length(line);
    names += name > 0 ? 1 : 0;
    ++lines;
    (text += line.substr(name > 0 ? std::min(name + 1, line.size()) : 0)) += '\n';
  }
};

constexpr std::size_t most_lines = 256;
constexpr std::size_t least_lines = 32;
constexpr std::size_t piece_bytes = 8 << 10;

Glimpse glimpse_of(const TextFile& file) {
  Glimpse glimpse;
  std::uint64_t offset = 0;
  while (offset < file.size() && glimpse.lines < least_lines) {
    const std::string piece = file.read(offset, piece_bytes);
    for (std::string_view rest = piece; !rest.empty() && glimpse.lines < most_lines;) {
      std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      const bool is_cut = line.size() == rest.size() && offset + line.size() < file.size();
      if (is_cut && line.size() < piece.size()) break;
      offset = is_cut ? file.after_line(offset, file.size()) : offset + line.size() + 1;
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      glimpse.add(trim_spaces(is_cut ? line.substr(0, line.find_last_of(" \t,")) : line));
    }
  }
  glimpse.is_whole = offset >= file.size();
  glimpse.end = offset;
  return glimpse;
}

/// Lists that are sorted by size may start like a table, so the file's last lines replace the later ones.
Glimpse with_last_lines(const Glimpse& top, const TextFile& file) {
  Glimpse glimpse;
  for (std::string_view rest = top.text; !rest.empty() && glimpse.lines < least_lines;
       rest.remove_prefix(rest.find('\n') + 1))
    glimpse.add(rest.substr(0, rest.find('\n')));
  const std::uint64_t from =
      std::max(top.end, file.size() - std::min<std::uint64_t>(file.size(), piece_bytes));
  const std::string piece = file.read(from, piece_bytes);
  std::string_view rest = piece;
  if (from > top.end) {
    const std::size_t line_end = rest.find_first_of("\r\n");
    rest.remove_prefix((line_end != std::string_view::npos ? line_end : rest.find_first_of(" \t,")) + 1);
  }
  for (const std::size_t wanted = glimpse.lines + least_lines; !rest.empty() && glimpse.lines < wanted;) {
    const std::size_t start = rest.find_last_of("\r\n") + 1;
    glimpse.add(trim_spaces(rest.substr(start)));
    rest = rest.substr(0, start > 0 ? start - 1 : 0);
  }
  return glimpse;
}

/// A word's prefix, and the number that it ends with or `not_plain`.
std::pair<std::string_view, Key> split_number(std::string_view word) {
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  if (digits == word.size()) return {word, not_plain};
  return {word.substr(0, digits),
          plain_number(word.substr(std::min(word.find_first_not_of('0', digits), word.size() - 1)))};
}

/// True if the first line is a row of a .uc file: the first centroid, or a sequence with no hit.
bool starts_with_vsearch_row(std::string_view text) {
  constexpr std::ptrdiff_t tabs = 9;
  const std::string_view line = text.substr(0, text.find('\n'));
  return std::ranges::count(line, '\t') == tabs &&
         (line.starts_with("S\t0\t") ? line.ends_with("\t*") : line.starts_with("N\t*\t"));
}

/// Ids may hold spaces where tabs separate them, and commas where spaces do.
Separator separator_of(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) return '\t';
  std::ptrdiff_t lead_of_commas = 0;
  for (std::size_t place = 1; place < text.size(); ++place) {
    if (text[place] == ',') ++lead_of_commas;
    if (text[place] == ' ' && text[place - 1] != ',' && text[place - 1] != ' ') --lead_of_commas;
  }
  return lead_of_commas > 0 ? ',' : ' ';
}

enum class Verdict { lists, table, either };

/// Labels recur and members do not; rows have one length and clusters many.
class Judge {
 public:
  Judge(const Glimpse& glimpse, Separator separator)
      : glimpse_(glimpse), separator_(separator), head_(glimpse.text), lines_(head_.lines(separator)) {
    std::map<std::size_t, std::size_t> widths;
    for (const Line& line : lines_) {
      if (++widths[line.fields.size()] >= usual_lines_) usual_width_ = line.fields.size();
      usual_lines_ = widths[usual_width_];
    }
  }

  [[nodiscard]] Verdict verdict(std::span<const std::string> id_names) const {
    if (lines_.empty() || (usual_width_ == 1 && usual_lines_ == lines_.size())) return Verdict::table;
    if (glimpse_.names == glimpse_.lines) return lines_repeat() ? Verdict::table : Verdict::lists;
    const auto heads_ids = [&](const std::string& cell) {
      return is_usual_id_name(cell) || std::ranges::any_of(id_names, std::bind_front(same_name, cell));
    };
    const bool is_even = usual_width_ > 1 && are_nearly_all(usual_lines_, lines_.size());
    if ((is_even && !glimpse_.is_whole) || std::ranges::any_of(lines_.front().fields, heads_ids) ||
        has_other_columns())
      return Verdict::table;

    const bool is_mostly_even = usual_width_ > 1 && 2 * usual_lines_ > lines_.size();
    const bool is_even_below_top = std::all_of(lines_.begin() + 1, lines_.end(), [&](const Line& line) {
      return line.fields.size() == lines_.back().fields.size();
    });
    const bool may_have_title = (is_even_below_top && lines_.size() > 2) || starts_with_phrase();
    const CellKinds cells = cell_kinds();
    if (cells.repeat)
      return is_mostly_even || is_even_below_top || lines_repeat() ? Verdict::table : Verdict::either;
    const bool is_mixed = cells.numbers && cells.words;
    if (is_mostly_even && (is_mixed || cells.gaps)) return Verdict::table;
    return usual_lines_ == lines_.size() || may_have_title || is_mixed ? Verdict::either : Verdict::lists;
  }

  [[nodiscard]] bool has_repeats() const { return cell_kinds().repeat; }

  /// True if the lines start with OG1, OG2 and so on, and nothing else in them is like that.
  [[nodiscard]] bool may_have_bare_names() const {
    if (glimpse_.names > 0 || lines_.size() < 2 || lines_.front().fields.empty()) return false;
    const auto first = split_number(lines_.front().fields.front());
    const auto is_alike = [&](std::string_view cell) {
      const auto [prefix, number] = split_number(cell);
      return prefix == first.first && number != not_plain;
    };
    auto next = first;
    return first.second != not_plain && std::ranges::all_of(lines_, [&](const Line& line) {
             const bool counts_on = line.fields.size() > 1 && split_number(line.fields.front()) == next;
             ++next.second;
             return counts_on && std::none_of(line.fields.begin() + 1, line.fields.end(), is_alike);
           });
  }

 private:
  struct CellKinds {
    bool repeat = false;
    bool numbers = false;
    bool words = false;
    bool gaps = false;
  };

  [[nodiscard]] CellKinds cell_kinds() const {
    CellKinds cells;
    std::unordered_set<std::string_view> seen;
    for (const Line& line : lines_) {
      for (const std::string& cell : line.fields) {
        cells.gaps |= cell.empty();
        cells.numbers |= is_number(cell);
        cells.words |= !cell.empty() && !is_number(cell);
        if (!cell.empty() && !seen.insert(cell).second) return {.repeat = true};
      }
    }
    return cells;
  }

  [[nodiscard]] bool starts_with_phrase() const {
    const std::vector<std::string>& top = lines_.front().fields;
    return top.size() == 1 && top.front().find(' ') != std::string::npos;
  }

  [[nodiscard]] bool lines_repeat() const {
    std::unordered_set<std::string_view> seen;
    for (const Line& line : lines_) seen.insert(head_.text(line));
    return !are_nearly_all(seen.size(), lines_.size());
  }

  /// True if another separator makes a table of it, as with "c1,T cell".
  [[nodiscard]] bool has_other_columns() const {
    return std::ranges::any_of(std::array{',', ';'}, [&](Separator other) {
      std::map<std::ptrdiff_t, std::size_t> counts;
      return other != separator_ && std::ranges::any_of(lines_, [&](const Line& line) {
               const std::ptrdiff_t count = std::ranges::count(head_.text(line), other);
               return count > 0 && 2 * ++counts[count] > lines_.size();
             });
    });
  }

  const Glimpse& glimpse_;
  Separator separator_;
  Head head_;
  std::vector<Line> lines_;
  std::size_t usual_width_ = 0;
  std::size_t usual_lines_ = 0;
};

}  // namespace

std::optional<ListDialect> recognise_lists(const TextFile& file, const Opening& opening) {
  if (opening.lists_option.empty()) return std::nullopt;
  const Glimpse glimpse = glimpse_of(file);
  if (glimpse.text.starts_with(">Cluster ")) return ListDialect{ListKind::cdhit, no_separator};
  if (file.name().ends_with(".uc") || starts_with_vsearch_row(glimpse.text))
    return ListDialect{ListKind::vsearch, '\t'};
  if (opening.names_a_column() && !opening.are_lists) return std::nullopt;

  ListDialect dialect{ListKind::lines, separator_of(glimpse.text)};
  const Judge judge(glimpse, dialect.separator);
  Verdict verdict = judge.verdict(opening.id_names);
  if (glimpse.text.starts_with("Orthogroup\t") &&
      (opening.are_lists || verdict != Verdict::table || glimpse.text.find(", ") != std::string::npos))
    throw Error(file.name() +
                " is OrthoFinder's table, with a column for each species; give its Orthogroups.txt");
  if (verdict == Verdict::table && !glimpse.is_whole && !judge.has_repeats()) {
    const Glimpse ends = with_last_lines(glimpse, file);
    dialect.separator = separator_of(ends.text);
    verdict = Judge(ends, dialect.separator).verdict(opening.id_names);
  }
  if (opening.are_lists) return dialect;
  if (verdict == Verdict::table) return std::nullopt;

  const std::string flag = opening.options.wording.flag(opening.lists_option);
  if (judge.may_have_bare_names()) {
    throw Error(
        fmt::format("each line of {0} may start with its cluster's name; write it as NAME: if so, give {1} "
                    "if it is a member, or name the labels' column if each line is an item, as in {0}:2",
                    file.name(), flag));
  }
  if (verdict == Verdict::lists) return dialect;
  throw Error(
      fmt::format("each line of {0} may be a cluster or an item; give {1} if it lists a cluster's members, "
                  "which must not overlap, or name the labels' column, as in {0}:1",
                  file.name(), flag));
}

}  // namespace clustcmp

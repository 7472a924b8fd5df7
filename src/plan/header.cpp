#include "plan/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "clustcmp/core/labels/number_text.hpp"
#include "columns/excerpt.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

bool is_among(const ColumnFacts& column, std::span<const std::string> keys) {
  return std::ranges::count(keys, column.field.key) > 0;
}

bool looks_like_ids(const ColumnFacts& column, std::span<const std::string> labels) {
  return !is_among(column, labels) && column.profile().most_differ() && column.profile().empty == 0;
}

bool recurs(const ColumnFacts& column) { return column.holds(column.header()); }

bool has_word_over_numbers(Facts columns) {
  const auto is_so = [](const ColumnFacts& column) {
    return is_word(column.header()) && column.profile().starts_with_numbers;
  };
  const auto count = std::ranges::count_if(columns, is_so);
  return count > 1 || (count == 1 && !recurs(*std::ranges::find_if(columns, is_so)));
}

bool numbers_the_columns(Facts columns) {
  Key next = 0;
  return columns.front().column->size() > 0 && std::ranges::all_of(columns, [&](const ColumnFacts& column) {
           return plain_number(column.header()) == next++;
         });
}

/// True if the first line may be the settings of a sweep: fractions over whole numbers, or each column's
/// number of clusters.
bool may_be_settings(Facts columns, std::span<const std::string> labels) {
  const auto is_fraction = [&](const ColumnFacts& column) {
    const std::string cell = column.header();
    return is_among(column, labels) && is_number(cell) && !parse_whole_number(cell) &&
           column.profile().starts_with_numbers && column.profile().numeric() && !column.profile().fractional;
  };
  const auto counts_clusters = [](const ColumnFacts& column) {
    const Profile& profile = column.profile();
    return profile.repeat && plain_number(column.header()) == std::ssize(profile.distinct) && !recurs(column);
  };
  return std::ranges::any_of(columns, is_fraction) ||
         (columns.size() > 1 && std::ranges::all_of(columns, counts_clusters) &&
          columns[0].header() != columns[1].header());
}

/// A word, or the 0 that pandas writes over a lone column.
bool may_be_header(const FirstLine& line, std::size_t column) {
  return is_word(line.cells[column]) || (line.cells.size() == 1 && line.cells[0] == "0");
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

/// For each column, the words of later first lines that no other row has there.
std::vector<std::set<std::string_view>> strange_words(std::span<const FirstLine* const> lines,
                                                      Facts columns) {
  std::set<std::uint64_t> tops;
  for (const FirstLine* line : lines) tops.insert(line->row.value_or(0));
  std::vector<std::set<std::string_view>> strange(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::set<std::string_view>& words = strange[column];
    for (const FirstLine* line : lines) {
      if (may_be_header(*line, column)) words.insert(line->cells[column]);
    }
    if (words.empty()) continue;
    for (const std::string& word : columns[column].held_among(std::vector(words.begin(), words.end()), tops))
      words.erase(word);
  }
  return strange;
}

}  // namespace

std::string line_excerpt(const FirstLine& line) {
  return excerpt(fmt::to_string(fmt::join(line.cells, ",")));
}

Top judge_top(Facts columns, std::span<const std::string> labels) {
  const auto any = [&](auto test) { return std::ranges::any_of(columns, test); };
  const auto heads_ids = [&](const ColumnFacts& column) {
    return (column.header().empty() || is_usual_id_name(column.header())) && looks_like_ids(column, labels);
  };
  if (any(heads_ids) || has_word_over_numbers(columns)) return Top::header;

  if (numbers_the_columns(columns)) {
    const auto heads_no_integers = [](const ColumnFacts& column) {
      return (!column.profile().numeric() || column.profile().fractional) && !recurs(column);
    };
    if (columns.size() > 1 && any(heads_no_integers)) return Top::header;
    const auto is_label = [&](const ColumnFacts& column) {
      return is_among(column, labels) && recurs(column);
    };
    return any(is_label) ? Top::data : Top::pandas_or_data;
  }

  if (may_be_settings(columns, labels)) return Top::unclear;

  const auto occurs_again = [&](const ColumnFacts& label) {
    const std::string cell = label.header();
    return is_among(label, labels) &&
           (cell.empty() || std::ranges::count(columns, cell, &ColumnFacts::header) > 1 || recurs(label) ||
            any([&](const ColumnFacts& other) { return &other != &label && other.holds(cell); }));
  };
  const auto has_word = [](const ColumnFacts& column) { return is_word(column.header()); };
  return !any(has_word) || any(occurs_again) ? Top::data : Top::unclear;
}

Top judge_by_partner(Top own, Facts columns, std::span<const std::string> labels, Lengths lengths,
                     const Partner& partner) {
  const auto ids = std::ranges::find_if(
      columns, [&](const ColumnFacts& column) { return looks_like_ids(column, labels); });
  if (own == Top::pandas_or_data) {
    // Only one reading gives the sides one length, unless the other may have the same header.
    const bool may_be_alike = std::ranges::equal(partner.first_line, columns, {}, {}, &ColumnFacts::header);
    const std::uint64_t length = partner.lengths.without_header;
    if (!may_be_alike && !partner.is_unclear && lengths.without_header == length) return Top::data;
    if (columns.size() > 1 && !partner.is_unclear && lengths.with_header == length) return Top::header;
    return ids != columns.end() && recurs(*ids) ? Top::header : Top::unclear;
  }
  if (ids == columns.end() || partner.ids.empty()) return Top::unclear;
  const std::string id = ids->header();
  if (std::ranges::any_of(partner.ids, [&](const ColumnFacts& other) { return other.holds(id); }))
    return Top::data;
  const bool is_unlike_the_ids = !has_digit(id) && std::ranges::all_of(ids->profile().distinct, has_digit);
  const bool may_be_partners = partner.is_unclear && std::ranges::count(partner.first_line, id) > 0;
  return may_be_partners && !is_unlike_the_ids ? Top::unclear : Top::header;
}

bool follow_option(bool is_header, Top own, Lengths lengths, const Partner& partner) {
  const std::uint64_t wanted = partner.lengths.given(is_header);
  const bool goes_against = own == (is_header ? Top::data : Top::header);
  const bool is_spared = goes_against && partner.is_text && lengths.given(is_header) != wanted &&
                         (lengths.given(!is_header) == wanted || partner.is_unclear);
  return is_header != is_spared;
}

void check_later_files(std::span<const FirstLine> lines, Facts columns, const Wording& wording) {
  const FirstLine& first = lines.front();
  const auto is_telling = [&](const FirstLine& line, std::size_t column) {
    const std::string& cell = line.cells[column];
    const auto is_cell = [&](const ColumnFacts& other) { return same_name(other.header(), cell); };
    const Profile& profile = columns[column].profile();
    return may_be_header(line, column) &&
           (profile.numbers > profile.words || std::ranges::any_of(columns, is_cell));
  };
  const auto is_all_words = [](const FirstLine& line) {
    return std::ranges::all_of(line.cells, is_word) &&
           std::set(line.cells.begin(), line.cells.end()).size() == line.cells.size();
  };
  std::vector<const FirstLine*> doubtful;
  for (const FirstLine& line : lines) {
    if (line.cells == first.cells) continue;
    if (!first.row && std::ranges::none_of(line.cells, is_number) &&
        std::ranges::is_permutation(line.cells, first.cells))
      throw Error(line.file + " has its columns in another order than " + first.file);
    bool tells = is_all_words(line);
    for (std::size_t column = 0; column < columns.size(); ++column) tells = tells || is_telling(line, column);
    if (tells) doubtful.push_back(&line);
  }
  const auto strange = strange_words(doubtful, columns);
  for (const FirstLine* line : doubtful) {
    bool all_strange = is_all_words(*line);
    bool tells = false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const bool is_strange = strange[column].contains(line->cells[column]);
      all_strange = all_strange && is_strange;
      tells = tells || (is_strange && is_telling(*line, column));
    }
    if (!all_strange && !tells) continue;
    throw Error(fmt::format(
        "{} starts with {}, which may be a header, but {} starts with {}; give all files one header, "
        "or give {} if it is an item",
        line->file, line_excerpt(*line), first.file, line_excerpt(first), wording.flag("no-header")));
  }
}

}  // namespace clustcmp

#include "plan/positions.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "columns/excerpt.hpp"
#include "columns/flat_columns.hpp"
#include "columns/scan.hpp"

namespace clustcmp {
namespace {

[[noreturn]] void throw_other_order(const Column& a, const Column& b, const Wording& wording,
                                    const Crew& crew) {
  const std::uint64_t row = find_difference(a, b, crew).value_or(0);
  throw Error(
      fmt::format("{} and {} differ in row {} ({} and {}), so the items may be in different orders; name the "
                  "ids with {}, or give {}",
                  a.description(), b.description(), row + 1, excerpt(text_at(a, row)),
                  excerpt(text_at(b, row)), wording.option("id"), wording.flag("by-position")));
}

/// Ids with repeats, or the most varied part of an id of several columns.
std::vector<ColumnPtr> varied_columns(const SideFacts& side, const std::set<const ColumnFacts*>& done) {
  constexpr std::size_t most_rows_a_value = 8;
  std::vector<ColumnPtr> columns;
  for (const ColumnFacts& column : side.others) {
    const Profile& profile = column.profile();
    if (done.contains(&column) || most_rows_a_value * profile.distinct.size() < profile.values ||
        profile.distinct.size() < 2 || profile.fractional || column.row_numbers())
      continue;
    columns.push_back(combined_column({column.column}, {column.matches_by_value(column)}));
  }
  return columns;
}

struct Fingerprinted {
  std::span<const ColumnPtr> columns;
  std::span<const Fingerprint> prints;
};

/// Whatever their names, two columns may not hold the same values in different orders.
void check_varied_columns(Fingerprinted left, Fingerprinted right, const Wording& wording, const Crew& crew) {
  std::map<std::uint64_t, const Column*> by_values;
  std::set<std::uint64_t> orders;
  for (std::size_t i = 0; i < right.columns.size(); ++i) {
    by_values.emplace(right.prints[i].values, right.columns[i].get());
    orders.insert(right.prints[i].order);
  }
  for (std::size_t i = 0; i < left.columns.size(); ++i) {
    const auto same = by_values.find(left.prints[i].values);
    if (same != by_values.end() && !orders.contains(left.prints[i].order))
      throw_other_order(*left.columns[i], *same->second, wording, crew);
  }
}

}  // namespace

void check_positions(const SideFacts& left, const SideFacts& right, const IdChoice& choice,
                     const Wording& wording) {
  std::map<std::string, const ColumnFacts*> by_name;
  for (const ColumnFacts& column : right.others) {
    if (column.field.header) by_name.emplace(column.matching_name(), &column);
  }
  std::vector<const ColumnFacts*> firsts;
  std::set<const ColumnFacts*> named_alike;
  std::array<std::vector<ColumnPtr>, 2> columns;
  for (const ColumnFacts& a : left.others) {
    const auto found = a.field.header ? by_name.extract(a.matching_name()) : decltype(by_name)::node_type();
    if (!found) continue;
    const ColumnFacts& b = *found.mapped();
    named_alike.insert({&a, &b});
    // Beside ids, a rank is a result like the labels. Other numbers may be the true ids of rows numbered
    // anew.
    const bool is_rank = choice.is_numbered || (a.profile().numbers_its_rows && b.profile().numbers_its_rows);
    if (is_rank && a.row_numbers() && b.row_numbers()) continue;
    firsts.push_back(&a);
    columns[0].push_back(combined_column({a.column}, {a.matches_by_value(b)}));
    columns[1].push_back(combined_column({b.column}, {a.matches_by_value(b)}));
  }
  const std::array varied{varied_columns(left, named_alike), varied_columns(right, named_alike)};
  for (std::size_t side = 0; side < 2 && !varied[0].empty() && !varied[1].empty(); ++side)
    columns[side].insert(columns[side].end(), varied[side].begin(), varied[side].end());
  if (columns[0].empty()) return;
  const Crew& crew = left.others.front().crew();
  const std::array prints{fingerprints(columns[0], crew), fingerprints(columns[1], crew)};
  const auto rest = [&](std::size_t side) {
    return Fingerprinted{std::span(columns[side]).subspan(firsts.size()),
                         std::span(prints[side]).subspan(firsts.size())};
  };
  check_varied_columns(rest(0), rest(1), wording, crew);
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const bool are_results = firsts[i]->profile().numeric() && prints[0][i].values != prints[1][i].values;
    if (prints[0][i].order == prints[1][i].order || are_results) continue;
    throw_other_order(*columns[0][i], *columns[1][i], wording, crew);
  }
}

void check_one_id(Facts named, const Wording& wording) {
  if (named.size() != 2 || !named[0].profile().all_differ() || !named[1].profile().all_differ()) return;
  const Column& first = *named[0].column;
  if (!named[0].shares_values_with(named[1]) || !find_difference(first, *named[1].column, named[0].crew()))
    return;
  throw Error(fmt::format(
      "{} and {} may be the ids of one side each, but columns of one table go by row; drop {}, or save the "
      "sides apart to join them",
      named[0].description(), named[1].description(), wording.option("id")));
}

}  // namespace clustcmp

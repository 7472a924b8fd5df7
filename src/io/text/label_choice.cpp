#include "io/text/label_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clustcmp/core/base/error.hpp"
#include "io/excerpt.hpp"
#include "io/ids/join.hpp"
#include "io/text/head.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t most_choices_listed = 40;

struct Candidate {
  std::size_t column;
  std::string first;  // its cell in the first line
  IdColumn values;    // those below
};

std::string choices(const TextTable& table) {
  const auto& line = table.names().empty() ? table.layout().first_line : table.names();
  std::vector<std::string> listed(std::min(line.size(), most_choices_listed));
  for (std::size_t column = 0; column < listed.size(); ++column) {
    listed[column] = fmt::format("{} ({})", column + 1, excerpt(line[column]));
  }
  return fmt::format("{}{}", fmt::join(listed, ", "), listed.size() < line.size() ? ", ..." : "");
}

/// Drops the candidates that are `unlikely`, unless fewer than `least` would be left.
template <class Test>
void narrow(std::vector<Candidate>& candidates, std::size_t least, Test unlikely) {
  if (candidates.size() - std::ranges::count_if(candidates, unlikely) >= least)
    std::erase_if(candidates, unlikely);
}

/// Of two columns, keeps the one that has a repeat, or else the one that looks less like ids.
void drop_ids(std::vector<Candidate>& pair, const Execution& execution) {
  const auto drop = [&](auto is_ids) {
    if (pair.size() == 2) narrow(pair, 1, is_ids);
  };
  const auto all_differ = [](const Candidate& c) { return !c.values.profile.repeat; };
  drop(all_differ);
  if (!std::ranges::all_of(pair, all_differ)) return;
  // Labels repeat early, so neither column is held in memory for long.
  const std::uint64_t size = pair.front().values.size;
  for (std::uint64_t rows = pair.front().values.profile.values; rows < size && pair.size() == 2;) {
    rows = std::min(size, rows * 8);
    std::array repeats{has_repeat(pair[0].values, rows, execution),
                       has_repeat(pair[1].values, rows, execution)};
    if (repeats[0] && repeats[1]) return;
    if (repeats[0] || repeats[1]) pair.erase(pair.begin() + (repeats[0] ? 1 : 0));
  }
  drop([&](const Candidate& c) {
    return !find_id(c.values, execution,
                    [&](std::uint64_t /*row*/, std::string_view id) { return id == c.first; });
  });
  drop([](const Candidate& c) { return is_usual_id_name(c.first) || c.first.empty(); });
  drop([](const Candidate& c) { return c.values.profile.numbers_from.has_value(); });
  if (pair.size() == 2 && !find_difference(pair[0].values, pair[1].values, execution)) pair.pop_back();
}

[[noreturn]] void fail_to_choose(const TextTable& table, const std::vector<Candidate>& candidates) {
  std::string reason;
  for (const Candidate& candidate : candidates) {
    const auto& repeat = candidate.values.profile.repeat;
    if (candidates.size() != 2 || !repeat) break;
    reason +=
        fmt::format("{} {} is repeated in column {}", reason.empty() ? ", and neither holds ids, as" : " and",
                    excerpt(*repeat), candidate.column + 1);
  }
  if (table.rows() == 0) reason = ", in one line (write one label a line)";
  throw Error(fmt::format("{0} has {1} columns{2}; give the labels as {0}:NAME, by header or number: {3}",
                          table.description(), table.columns(), reason, choices(table)));
}

}  // namespace

std::size_t named_column(const TextTable& table, std::string_view name) {
  if (const auto column = table.find_column(name)) return *column;
  throw Error(
      fmt::format("{} has no column '{}'; its columns are {}", table.description(), name, choices(table)));
}

std::size_t only_label_column(const std::shared_ptr<const TextTable>& table,
                              std::span<const std::size_t> taken, const Execution& execution) {
  if (table->columns() == 1) return 0;
  std::vector<Candidate> candidates;
  for (std::size_t column = 0; column < table->columns(); ++column) {
    if (std::ranges::count(taken, column) > 0) continue;
    candidates.push_back({column, table->layout().first_line[column], table_ids(table, column)});
  }

  narrow(candidates, 2, [](const Candidate& c) { return c.values.profile.mostly_empty(); });
  narrow(candidates, 2, [](const Candidate& c) {
    return c.first.empty() && c.values.profile.plain && c.values.profile.all_differ();
  });
  narrow(candidates, 2, [](const Candidate& c) { return c.values.profile.numbers_from.has_value(); });
  if (candidates.size() == 2) drop_ids(candidates, execution);
  narrow(candidates, 1, [](const Candidate& c) { return c.values.profile.mostly_empty(); });
  if (candidates.size() != 1) fail_to_choose(*table, candidates);
  return candidates.front().column;
}

}  // namespace clustcmp

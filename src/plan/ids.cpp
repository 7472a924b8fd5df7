#include "plan/ids.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/names.hpp"

namespace clustcmp {
namespace {

/// A column's claim to hold the ids, from the strongest down. Numbers can be made anew at any time, as an
/// index is when it is reset, so they come after text.
enum class Claim {
  named,
  index,
  usual_name,
  text,
  numbered_id,  // of a pair that both number their lines, under a usual name
  numbers,
  numeric_index,
  fractions,
  rank,  // the row numbers, under a header that is not usual for ids
};

struct Contender {
  const ColumnFacts* facts;
  Claim claim;

  [[nodiscard]] const Profile& profile() const { return facts->profile(); }
  [[nodiscard]] bool is_text() const { return !profile().numeric(); }
  [[nodiscard]] bool is_declared() const {
    return claim <= Claim::usual_name || claim == Claim::numeric_index;
  }
  [[nodiscard]] bool is_shuffled() const { return facts->row_numbers() && !facts->numbers_rows_in_order(); }
};

std::optional<Claim> claim_of(const ColumnFacts& column) {
  const Profile& profile = column.profile();
  // pandas calls its index "index" when it makes a column of it.
  const bool is_index = column.field.is_index || same_name(column.header(), "index");
  if (!profile.most_differ()) return std::nullopt;
  if (is_index) return profile.numeric() ? Claim::numeric_index : Claim::index;
  if (is_usual_id_name(column.header())) return Claim::usual_name;
  if (!profile.numeric()) return Claim::text;
  if (!profile.all_differ()) return std::nullopt;
  if (profile.fractional) return Claim::fractions;
  if (!column.row_numbers()) return Claim::numbers;
  return column.field.header && !is_number(column.header()) ? Claim::rank : Claim::numeric_index;
}

/// The strongest first.
std::vector<Contender> contenders(const SideFacts& side) {
  if (!side.named.empty()) return {{side.named.data(), Claim::named}};
  std::vector<Contender> all;
  for (const ColumnFacts& column : side.others) {
    if (const std::optional<Claim> claim = claim_of(column)) all.push_back({&column, *claim});
  }
  std::ranges::stable_sort(all, {}, &Contender::claim);
  return all;
}

struct Pair {
  Contender left;
  Contender right;
  bool is_named_alike = false;

  [[nodiscard]] bool numbers_lines() const {
    return left.facts->numbers_rows_in_order() && right.facts->numbers_rows_in_order();
  }
  [[nodiscard]] bool is_mixed() const { return left.is_text() != right.is_text(); }
  [[nodiscard]] Claim claim() const {
    const Claim weaker = std::max(left.claim, right.claim);
    return weaker == Claim::usual_name && numbers_lines() ? Claim::numbered_id : weaker;
  }
  /// True if these are the sides' ids even if no value is in both, which is then an error.
  [[nodiscard]] bool is_sure() const {
    const auto is_so = [](const Contender& side) { return side.is_text() || side.is_declared(); };
    const bool have_one_length = left.facts->column->size() == right.facts->column->size();
    return (is_so(left) && is_so(right)) || (claim() == Claim::numbers && is_named_alike && !have_one_length);
  }
  /// Text cannot match numbers. That is an error only if those are ids too, and no row numbers.
  [[nodiscard]] bool is_possible() const {
    if (!is_mixed()) return left.profile().fractional == right.profile().fractional;
    const Contender& numbers = left.is_text() ? right : left;
    return numbers.claim <= Claim::usual_name && !numbers.facts->row_numbers();
  }
  [[nodiscard]] auto order() const {
    return std::tuple(is_mixed(), left.profile().repeat || right.profile().repeat, claim(), !is_named_alike);
  }
};

/// The columns that are named alike, and each side's strongest with the other's; the best pair first.
std::vector<Pair> pairs_of(std::span<const Contender> left, std::span<const Contender> right) {
  constexpr std::size_t strongest = 4;
  std::vector<std::string> right_names(right.size());
  std::ranges::transform(right, right_names.begin(),
                         [](const Contender& side) { return side.facts->matching_name(); });
  std::vector<Pair> pairs;
  for (std::size_t a = 0; a < left.size(); ++a) {
    const std::string name = left[a].facts->matching_name();
    for (std::size_t b = 0; b < right.size(); ++b) {
      const Pair pair{left[a], right[b], name == right_names[b]};
      const bool are_strong = std::max(a, b) < strongest && left[a].claim != Claim::fractions;
      if ((pair.is_named_alike || are_strong) && pair.is_possible()) pairs.push_back(pair);
    }
  }
  std::ranges::stable_sort(pairs, {}, &Pair::order);
  return pairs;
}

std::string id_or_position(const ColumnFacts& column, const Wording& wording) {
  return fmt::format("give {} if they are the ids, or {}", wording.with_text("id", column.field.name),
                     wording.flag("by-position"));
}

std::optional<Pair> best_pair(std::span<const Pair> pairs, const InputOptions& options) {
  const auto is_sure = [](const Pair& pair) {
    return pair.claim() == Claim::numbered_id || (pair.is_sure() && !pair.numbers_lines());
  };
  const bool has_rivals = std::ranges::count_if(pairs, is_sure) > 1;
  // Each unsure pair takes a pass. check_positions finds any later one with the same values in another order.
  constexpr int most_unsure_pairs = 6;
  int passes_left = most_unsure_pairs;
  for (const Pair& pair : pairs) {
    const ColumnFacts& left = *pair.left.facts;
    const ColumnFacts& right = *pair.right.facts;
    if (pair.numbers_lines()) {
      const bool is_cut_short = options.allows_one_sided() && left.column->size() != right.column->size();
      if (pair.claim() == Claim::numbered_id || is_cut_short) return pair;
    } else if (pair.is_sure() ? !has_rivals || left.shares_values_with(right)
                              : passes_left-- > 0 && left.shares_values_with(right)) {
      if (pair.claim() != Claim::rank) return pair;
      throw Error(fmt::format("{} and {} hold the row numbers in different orders, as ids or as ranks; {}",
                              left.description(), right.description(),
                              id_or_position(left, options.wording)));
    }
  }
  const auto sure = std::ranges::find_if(pairs, is_sure);
  return sure == pairs.end() ? std::nullopt : std::optional(*sure);
}

/// R numbers rows from 1 and pandas from 0, so all but two would match, each with its neighbour.
void check_same_start(const ColumnFacts& left, const ColumnFacts& right, const InputOptions& options) {
  const bool are_indexes = left.field.is_index && right.field.is_index;
  if ((left.column->size() != right.column->size() && !are_indexes) ||
      (!options.id.empty() && options.allows_one_sided()))
    return;
  const std::optional<RowNumbers> a = left.row_numbers();
  const std::optional<RowNumbers> b = a ? right.row_numbers() : std::nullopt;
  if (!a || !b || a->first == b->first) return;
  throw Error(
      fmt::format("{} numbers the items from {} and {} from {}, so a join would be off by one; number both "
                  "alike, or give {} and {} if equal numbers are the same item",
                  left.description(), a->first, right.description(), b->first, options.wording.option("id"),
                  options.wording.flag("common-items")));
}

/// Row numbers in another order, against a side without ids, may or may not be its line numbers.
void check_not_reordered(std::span<const Contender> side, const Wording& wording) {
  bool has_better = false;
  for (const Contender& ids : side) {
    if (ids.is_shuffled() && !(ids.claim == Claim::rank && has_better)) {
      throw Error(fmt::format(
          "{} holds the row numbers out of order, and the other side has no ids but its line numbers; {}",
          ids.facts->description(), id_or_position(*ids.facts, wording)));
    }
    has_better = has_better || ids.claim <= Claim::text;
  }
}

/// Lists of members are in an order of their own, which no other side is likely to share.
void check_not_lists(std::span<const Contender> side, const Wording& wording) {
  for (const Contender& ids : side) {
    if (!ids.facts->field.is_sorted_by_label || ids.facts->numbers_rows_in_order()) continue;
    throw Error(fmt::format("the other side has no ids like {}; name them with {}, or give {}",
                            ids.facts->description(), wording.option("id"), wording.flag("by-position")));
  }
}

}  // namespace

IdChoice choose_ids(const SideFacts& left, const SideFacts& right, const InputOptions& options) {
  if (options.by_position) return {};
  const std::size_t most_named = std::max(left.named.size(), right.named.size());
  if (!left.named.empty() && left.named.size() == right.named.size()) {
    if (most_named == 1) check_same_start(left.named[0], right.named[0], options);
    return {left.named, right.named};
  }
  if (most_named > 1) {
    if (left.named.empty() || right.named.empty()) return {};
    throw Error(fmt::format("{} must name as many columns beside {} as beside {}",
                            options.wording.option("id"), left.description, right.description));
  }
  const std::vector<Contender> lefts = contenders(left);
  const std::vector<Contender> rights = contenders(right);
  std::vector<Pair> pairs = pairs_of(lefts, rights);
  if (most_named == 1) std::erase_if(pairs, [](const Pair& pair) { return pair.claim() == Claim::rank; });
  if (const std::optional<Pair> pair = best_pair(pairs, options)) {
    const bool has_one_length = left.size == right.size || !options.allows_one_sided();
    if (pair->claim() == Claim::numbered_id && has_one_length) return {.is_numbered = true};
    check_same_start(*pair->left.facts, *pair->right.facts, options);
    return {{*pair->left.facts}, {*pair->right.facts}};
  }
  if (most_named == 1 && (left.named.empty() ? right : left).named[0].row_numbers())
    return {left.named, right.named};
  for (const auto& side : {lefts, rights}) check_not_reordered(side, options.wording);
  for (const auto& side : {lefts, rights}) check_not_lists(side, options.wording);
  return {};
}

PlannedJoin planned_join(const SideFacts& left, const SideFacts& right, const IdChoice& ids,
                         const InputOptions& options) {
  const auto columns = [](const SideFacts& side, Facts own, Facts other) {
    IdColumns planned{side.store, {}, side.size};
    for (const ColumnFacts& column : own) planned.keys.push_back(column.field.key);
    if (own.empty()) planned.first_line_number = other.front().row_numbers().value_or(RowNumbers()).first;
    return planned;
  };
  const auto are_whole = [](Facts own) {
    return own.empty() || (own.size() == 1 && own[0].profile().numeric() && !own[0].profile().fractional);
  };
  PlannedJoin join{columns(left, ids.left, ids.right),
                   columns(right, ids.right, ids.left),
                   {},
                   are_whole(ids.left) && are_whole(ids.right),
                   options.id.empty() && left.size == right.size};
  for (std::size_t i = 0; i < std::min(ids.left.size(), ids.right.size()); ++i) {
    join.by_value.push_back(ids.left[i].matches_by_value(ids.right[i]));
    join.may_agree = join.may_agree && (join.by_value.back() || ids.left[i].starts_like(ids.right[i]));
  }
  if (join.by_value.empty()) join.by_value = {true};
  return join;
}

std::vector<std::string> naming_ids(const SideFacts& side) {
  std::vector<std::string> keys;
  for (const ColumnFacts& column : side.named) keys.push_back(column.field.key);
  for (const Contender& ids : keys.empty() ? contenders(side) : std::vector<Contender>()) {
    if (ids.is_declared() || (ids.is_text() && ids.profile().all_differ())) return {ids.facts->field.key};
  }
  return keys;
}

std::optional<std::string> unused_ids(const SideFacts& side) {
  const auto are_ids = [](const ColumnFacts& column) {
    const Profile& profile = column.profile();
    return profile.all_differ() && !profile.numbers_its_rows &&
           (is_declared_as_ids(column.field) || !profile.numeric());
  };
  const auto ids = std::ranges::find_if(side.others, are_ids);
  return ids == side.others.end() ? std::nullopt : std::optional(ids->description());
}

}  // namespace clustcmp

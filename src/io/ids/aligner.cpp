#include "io/ids/aligner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "io/excerpt.hpp"

namespace clustcmp {
namespace {

std::string describe(const Unmatched& unmatched, const IdColumn& ids) {
  std::vector<std::string> examples(unmatched.examples.size());
  std::ranges::transform(unmatched.examples, examples.begin(),
                         [&](std::uint64_t row) { return excerpt(id_at(ids, row)); });
  return fmt::format("{} {} only in {} ({}{})", unmatched.count, unmatched.count == 1 ? "id is" : "ids are",
                     ids.description, fmt::join(examples, ", "),
                     unmatched.count > examples.size() ? ", ..." : "");
}

}  // namespace

Aligner::Aligner(SideColumns left, SideColumns right, const InputOptions& options, const Execution& execution,
                 RowShare share)
    : left_(std::move(left)),
      right_(std::move(right)),
      options_(options),
      execution_(execution),
      share_(share) {}

std::optional<Join> Aligner::join(std::vector<std::string>& notes) {
  if (options_.by_position) return std::nullopt;
  // Ids are chosen from samples, and chosen again if the whole column proves otherwise.
  while (const std::optional<IdChoice> choice = choose_ids(left_, right_, !options_.id.empty())) {
    const IdColumn& left = *choice->left;
    const IdColumn& right = *choice->right;
    const bool is_asked_for = !options_.id.empty() || (options_.common_items && left.size != right.size);
    const bool are_guessed = &left != left_.ids.data() && &right != right_.ids.data();
    std::optional<Join> join;
    if (are_guessed && are_equal_arrays(left, right, share_, execution_)) {
      ids_agree_ = true;
    } else if (how_many(IdKind::line_numbers, &left, &right) == 2 && !is_asked_for) {
      if (!are_line_numbers(*choice)) continue;
      ids_number_lines_ = choice->is_named_as_ids();
      if (!ids_number_lines_) break;
    } else {
      join = join_on(*choice, notes);
      if (!join) continue;
    }
    if (choice->has_rivals) {
      notes.push_back(fmt::format("items are matched by {} and {}; --id names other columns",
                                  left.description, right.description));
    }
    return join;
  }
  return std::nullopt;
}

bool Aligner::are_line_numbers(const IdChoice& choice) {
  return std::ranges::all_of(std::array{choice.left, choice.right}, [&](IdColumn* column) {
    const Key start = column->profile.numbers_from.value_or(0);
    const auto is_other = [&](std::uint64_t row, std::string_view id) {
      const Key expected = start + static_cast<Key>(row);
      return plain_number(id) != expected && parse_whole_number(id) != expected;
    };
    if (find_id(*column, execution_, is_other)) column->profile.numbers_from.reset();
    return column->profile.numbers_from.has_value();
  });
}

std::optional<Join> Aligner::join_on(const IdChoice& choice, std::vector<std::string>& notes) {
  const bool left_is_guessed = choice.left != left_.ids.data();
  const bool right_is_guessed = choice.right != right_.ids.data();
  const auto left_parts = left_is_guessed ? std::vector{*choice.left} : left_.ids;
  const auto right_parts = right_is_guessed ? std::vector{*choice.right} : right_.ids;
  if (left_parts.size() != right_parts.size()) {
    throw Error(fmt::format("--id must name as many columns beside {} as beside {}", choice.left->description,
                            choice.right->description));
  }
  const auto [left, right] = comparable(left_parts, right_parts);
  auto outcome = join_ids(left, right, execution_);
  if (Join* join = std::get_if<Join>(&outcome)) {
    check_unmatched(*join, left, right, notes);
    join->id_columns = {choice.left->description, choice.right->description};
    return std::move(*join);
  }
  const RepeatedId& repeat = std::get<RepeatedId>(outcome);
  if (!(repeat.is_left ? left_is_guessed : right_is_guessed)) {
    throw Error(
        fmt::format("the id {} is repeated in {}; name the columns that tell items apart with --id, or give "
                    "--by-position",
                    excerpt(repeat.id), (repeat.is_left ? left : right).description));
  }
  (repeat.is_left ? choice.left : choice.right)->profile.repeat = repeat.id;
  return std::nullopt;
}

void Aligner::check_unmatched(const Join& join, const IdColumn& left, const IdColumn& right,
                              std::vector<std::string>& notes) const {
  std::vector<std::string> parts;
  if (join.left.count > 0) parts.push_back(describe(join.left, left));
  if (join.right.count > 0) parts.push_back(describe(join.right, right));
  if (parts.empty()) return;
  const std::string facts = fmt::to_string(fmt::join(parts, ", and "));
  if (join.left.count == left.size) {
    throw Error("no id is on both sides: " + facts + "; name the ids with --id, or give --by-position");
  }
  if (options_.id.empty() || !options_.common_items) check_same_start(left, right);
  if (!options_.common_items)
    throw Error(facts + "; give --common-items to compare the items that both sides have");
  notes.push_back(facts + "; they are left out");
}

/// R numbers rows from 1 and pandas from 0, so all but two would match, each with its neighbour.
void Aligner::check_same_start(const IdColumn& left, const IdColumn& right) const {
  if (left.size != right.size && (left.header != "" || right.header != "")) return;
  const std::optional<Key> left_start = lowest_of_numbering(left, execution_);
  const std::optional<Key> right_start = left_start ? lowest_of_numbering(right, execution_) : std::nullopt;
  if (!left_start || !right_start || left_start == right_start) return;
  throw Error(
      fmt::format("{} numbers the items from {} and {} from {}, so a join would be off by one; number both "
                  "alike, or give --id and --common-items if equal numbers are the same item",
                  left.description, *left_start, right.description, *right_start));
}

void Aligner::check_not_reordered(const SideColumns& side) const {
  const IdColumn* const index = likely_ids(side, IdKind::former_line_numbers);
  if (index == nullptr || !index->profile.all_differ() || !lowest_of_numbering(*index, execution_)) return;
  throw Error(
      index->description +
      " holds row numbers out of order, so the rows were sorted or shuffled, and the other side has no ids "
      "to match them; sort the rows by that column, or give --by-position");
}

void Aligner::check_other_columns() const {
  auto pairs = others_named_alike(left_, right_);
  const std::pair ids(likely_ids(left_), likely_ids(right_));
  if (ids.first != nullptr && ids.second != nullptr && std::ranges::count(pairs, ids) == 0)
    pairs.push_back(ids);
  std::vector<IdColumn> left;
  std::vector<IdColumn> right;
  for (const auto& [a, b] : pairs) {
    if (how_many(IdKind::line_numbers, a, b) == 2 || is_score(*a) || is_score(*b)) continue;
    if (!are_equal_arrays(*a, *b, share_, execution_)) left.push_back(*a), right.push_back(*b);
  }
  if (!left.empty()) check_equal(left, right);
}

/// Beside ids, a rank or a score is a result like the labels, and may differ between the sides. Other
/// whole numbers may be the true ids of rows that were numbered anew.
bool Aligner::is_score(const IdColumn& column) const {
  const Profile& profile = column.profile;
  return ids_number_lines_ && column.header != "" && profile.numeric &&
         (profile.fractional || (profile.all_differ() && lowest_of_numbering(column, execution_)));
}

void Aligner::check_positions(std::vector<std::string>& notes) const {
  if (ids_agree_) return;
  if (!options_.by_position) check_other_columns();
  if (ids_number_lines_) return;
  std::vector<std::string> unused;
  for (const SideColumns* side : {&left_, &right_}) {
    if (!options_.by_position) check_not_reordered(*side);
    const IdColumn* ids = likely_ids(*side);
    if (ids == nullptr) ids = likely_ids(*side, IdKind::former_line_numbers);
    if (ids != nullptr && ids->profile.all_differ()) unused.push_back(ids->description);
  }
  if (unused.empty()) return;
  notes.push_back(fmt::format("items are lined up by position, so the ids in {} went unused",
                              fmt::join(unused, " and ")));
}

void Aligner::check_equal(const std::vector<IdColumn>& left, const std::vector<IdColumn>& right) const {
  const auto [all_left, all_right] = comparable(left, right);
  const std::optional<std::uint64_t> row = find_difference(all_left, all_right, execution_);
  for (std::size_t i = 0; row && i < left.size(); ++i) {
    const auto [a, b] = comparable({left[i]}, {right[i]});
    if (id_at(a, *row) == id_at(b, *row)) continue;
    throw Error(
        fmt::format("{} and {} differ in row {} ({} and {}), so the items may be in different orders{}; name "
                    "the ids with --id, or give --by-position",
                    a.description, b.description, *row + 1, excerpt(id_at(a, *row)), excerpt(id_at(b, *row)),
                    repeat_hint()));
  }
}

std::string Aligner::repeat_hint() const {
  for (const IdColumn* ids : {likely_ids(left_), likely_ids(right_)}) {
    if (ids == nullptr) continue;
    if (const auto& repeat = ids->profile.repeat) {
      return fmt::format("; {} cannot serve as ids, as {} is repeated", ids->description, excerpt(*repeat));
    }
  }
  return "";
}

}  // namespace clustcmp

#include "io/ids/aligner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "clustcmp/core/error.hpp"
#include "clustcmp/core/number_text.hpp"
#include "io/excerpt.hpp"

namespace clustcmp {
namespace {

/// How likely a column whose values all differ is to hold ids, from most to least.
enum class Kind {
  names,
  former_line_numbers,  // the unnamed index that pandas and R keep when rows are sorted or left out
  line_numbers,
  measurements,
};

Kind kind_of(const IdColumn* column) {
  if (column->profile.numbers_from) return Kind::line_numbers;
  if (column->header == "" && column->profile.plain) return Kind::former_line_numbers;
  return column->profile.fractional ? Kind::measurements : Kind::names;
}

bool is_numbering(const IdColumn* column) {
  return kind_of(column) == Kind::line_numbers || kind_of(column) == Kind::former_line_numbers;
}

int how_many(Kind kind, const IdColumn* left, const IdColumn* right) {
  return (kind_of(left) == kind ? 1 : 0) + (kind_of(right) == kind ? 1 : 0);
}

/// The columns that may be a side's ids, the most likely first.
std::vector<IdColumn*> possible_ids(SideColumns& side) {
  if (!side.ids.empty()) return {side.ids.data()};
  std::vector<IdColumn*> columns;
  for (IdColumn& column : side.others) {
    if (column.profile.all_differ()) columns.push_back(&column);
  }
  std::ranges::stable_sort(columns, {}, kind_of);
  return columns;
}

/// The first column of names that all differ, or would but for a few repeats.
const IdColumn* likely_ids(const SideColumns& side) {
  for (const IdColumn& column : side.ids.empty() ? side.others : side.ids) {
    if (column.profile.most_differ() && kind_of(&column) == Kind::names) return &column;
  }
  return nullptr;
}

std::string folded(std::string name) {
  for (char& byte : name) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return name;
}

/// The pairs of columns that both sides name alike, in the left side's order.
template <class Column>
auto named_alike(const std::vector<Column*>& left, const std::vector<Column*>& right) {
  std::map<std::string, Column*> by_header;
  for (Column* column : right) {
    if (const auto& header = column->header) by_header.emplace(folded(*header), column);
  }
  std::vector<std::pair<Column*, Column*>> pairs;
  for (Column* column : left) {
    const auto& header = column->header;
    if (!header) continue;
    if (const auto found = by_header.extract(folded(*header))) pairs.emplace_back(column, found.mapped());
  }
  return pairs;
}

std::vector<const IdColumn*> pointers_to(const std::vector<IdColumn>& columns) {
  std::vector<const IdColumn*> pointers(columns.size());
  std::ranges::transform(columns, pointers.begin(), [](const IdColumn& column) { return &column; });
  return pointers;
}

std::string describe(const Unmatched& unmatched, const IdColumn& ids) {
  std::vector<std::string> examples(unmatched.examples.size());
  std::ranges::transform(unmatched.examples, examples.begin(),
                         [&](std::uint64_t row) { return excerpt(id_at(ids, row)); });
  return fmt::format("{} {} only in {} ({}{})", unmatched.count, unmatched.count == 1 ? "id is" : "ids are",
                     ids.description, fmt::join(examples, ", "),
                     unmatched.count > examples.size() ? ", ..." : "");
}

}  // namespace

Aligner::Aligner(SideColumns left, SideColumns right, const InputOptions& options, const Execution& execution)
    : left_(std::move(left)), right_(std::move(right)), options_(options), execution_(execution) {}

std::optional<Join> Aligner::join(std::vector<std::string>& notes) {
  if (options_.by_position) return std::nullopt;
  // Ids are chosen from samples, and chosen again if the whole column proves otherwise.
  while (const std::optional<Choice> choice = choose_ids()) {
    const bool is_asked_for =
        !options_.id.empty() || (options_.common_items && choice->left->size != choice->right->size);
    if (how_many(Kind::line_numbers, choice->left, choice->right) == 2 && !is_asked_for) {
      if (are_line_numbers(*choice)) break;
    } else if (auto join = join_on(*choice, notes)) {
      return join;
    }
  }
  return std::nullopt;
}

std::optional<Aligner::Choice> Aligner::choose_ids() {
  const std::vector<IdColumn*> left = possible_ids(left_);
  const std::vector<IdColumn*> right = possible_ids(right_);
  if (left.empty() || right.empty()) return std::nullopt;
  for (const auto& [a, b] : named_alike(left, right)) {
    // Line numbers that have a header are ids if the other side has them in another order.
    const bool are_ids =
        a->header == "" ? how_many(Kind::names, a, b) == 2 : how_many(Kind::line_numbers, a, b) < 2;
    if (are_ids) return Choice{a, b};
  }

  Choice choice{left.front(), right.front()};
  if (!options_.id.empty()) return choice;
  // Names cannot match the other side's line numbers, which this side's line numbers can.
  const auto match_numbering = [](const IdColumn* other, IdColumn*& own,
                                  const std::vector<IdColumn*>& columns) {
    const auto numbering = std::ranges::find_if(columns, is_numbering);
    if (is_numbering(other) && !own->profile.numeric && numbering != columns.end()) own = *numbering;
  };
  match_numbering(choice.left, choice.right, right);
  match_numbering(choice.right, choice.left, left);
  return how_many(Kind::measurements, choice.left, choice.right) == 1 ? std::nullopt : std::optional(choice);
}

bool Aligner::are_line_numbers(const Choice& choice) {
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

std::optional<Join> Aligner::join_on(const Choice& choice, std::vector<std::string>& notes) {
  const auto left_parts = left_.ids.empty() ? std::vector{*choice.left} : left_.ids;
  const auto right_parts = right_.ids.empty() ? std::vector{*choice.right} : right_.ids;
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
  if (!(repeat.is_left ? left_ : right_).ids.empty()) {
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
  if (!options_.common_items)
    throw Error(facts + "; give --common-items to compare the items that both sides have");
  notes.push_back(facts + "; they are left out");
}

void Aligner::check_positions(std::vector<std::string>& notes) const {
  const IdColumn* const left_ids = likely_ids(left_);
  const IdColumn* const right_ids = likely_ids(right_);
  if (!options_.by_position) {
    std::vector<IdColumn> left;
    std::vector<IdColumn> right;
    auto pairs = named_alike(pointers_to(left_.others), pointers_to(right_.others));
    if (left_ids != nullptr && right_ids != nullptr) pairs.emplace_back(left_ids, right_ids);
    for (const auto& [a, b] : pairs) {
      if (how_many(Kind::line_numbers, a, b) < 2) left.push_back(*a), right.push_back(*b);
    }
    if (!left.empty()) check_equal(left, right);
  }

  std::vector<std::string> unused;
  for (const IdColumn* ids : {left_ids, right_ids}) {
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

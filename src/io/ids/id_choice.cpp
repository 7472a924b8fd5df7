#include "io/ids/id_choice.hpp"

#include <algorithm>
#include <map>

#include "io/text/head.hpp"

namespace clustcmp {
namespace {

bool is_numbering(const IdColumn* column) {
  return id_kind(column) == IdKind::line_numbers || id_kind(column) == IdKind::former_line_numbers;
}

bool are_words(const IdChoice& pair) { return !pair.left->profile.numeric && !pair.right->profile.numeric; }

/// The columns that may be a side's ids, the most likely first.
std::vector<IdColumn*> possible_ids(SideColumns& side) {
  std::vector<IdColumn*> columns;
  if (!side.ids.empty()) columns.push_back(side.ids.data());
  for (IdColumn& column : side.others) {
    if (column.profile.all_differ()) columns.push_back(&column);
  }
  std::ranges::stable_sort(columns, {}, id_kind);
  return columns;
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

/// The best of the columns that both sides name alike. `first` are each side's most likely ones.
std::optional<IdChoice> choose_by_name(const std::vector<IdColumn*>& left,
                                       const std::vector<IdColumn*>& right, const IdChoice& first) {
  std::vector<IdChoice> pairs;
  std::optional<IdChoice> numbered;
  for (const auto& [a, b] : named_alike(left, right)) {
    const IdChoice pair{a, b};
    // Line numbers that have a header are ids if the other side has them in another order.
    if (a->header == "" ? how_many(IdKind::names, a, b) == 2 : how_many(IdKind::line_numbers, a, b) < 2) {
      pairs.push_back(pair);
    } else if (!numbered && pair.is_named_as_ids()) {
      numbered = pair;
    }
  }
  const bool has_rivals = pairs.size() + (numbered ? 1 : 0) > 1;
  auto best = std::ranges::find_if(pairs, &IdChoice::is_named_as_ids);
  // An id of 1 to n beats ranks and scores, but not words, beside which it may have been numbered anew.
  if (best == pairs.end()) best = numbered ? std::ranges::find_if(pairs, are_words) : pairs.begin();
  if (best != pairs.end()) return IdChoice{best->left, best->right, has_rivals};
  if (!numbered || are_words(first)) return std::nullopt;
  return IdChoice{numbered->left, numbered->right, has_rivals};
}

}  // namespace

IdKind id_kind(const IdColumn* column) {
  if (column->profile.numbers_from) return IdKind::line_numbers;
  if (column->header == "" && column->profile.plain) return IdKind::former_line_numbers;
  return column->profile.fractional ? IdKind::measurements : IdKind::names;
}

int how_many(IdKind kind, const IdColumn* left, const IdColumn* right) {
  return (id_kind(left) == kind ? 1 : 0) + (id_kind(right) == kind ? 1 : 0);
}

bool IdChoice::is_named_as_ids() const {
  const std::string name = left->header.value_or("");
  // pandas calls line numbers "index" when it makes a column of them.
  return is_usual_id_name(name) && !same_name(name, "index") && same_name(name, right->header.value_or(""));
}

std::optional<IdChoice> choose_ids(SideColumns& left, SideColumns& right, bool are_named) {
  const std::vector<IdColumn*> lefts = possible_ids(left);
  const std::vector<IdColumn*> rights = possible_ids(right);
  if (lefts.empty() || rights.empty()) return std::nullopt;
  IdChoice choice{lefts.front(), rights.front()};
  if (const auto named = choose_by_name(lefts, rights, choice)) return named;
  if (are_named) return choice;

  if (!are_words(choice)) {
    if (!left.ids.empty()) choice.left = left.ids.data();
    if (!right.ids.empty()) choice.right = right.ids.data();
  }
  // Names cannot match the other side's line numbers, which this side's line numbers can.
  const auto match_numbering = [](const IdColumn* other, IdColumn*& own,
                                  const std::vector<IdColumn*>& columns) {
    const auto numbering = std::ranges::find_if(columns, is_numbering);
    if (is_numbering(other) && !own->profile.numeric && numbering != columns.end()) own = *numbering;
  };
  match_numbering(choice.left, choice.right, rights);
  match_numbering(choice.right, choice.left, lefts);
  if (how_many(IdKind::measurements, choice.left, choice.right) == 1) return std::nullopt;
  choice.has_rivals = std::ranges::count(lefts, IdKind::names, id_kind) > 1 ||
                      std::ranges::count(rights, IdKind::names, id_kind) > 1;
  return choice;
}

std::vector<std::pair<const IdColumn*, const IdColumn*>> others_named_alike(const SideColumns& left,
                                                                            const SideColumns& right) {
  return named_alike(pointers_to(left.others), pointers_to(right.others));
}

const IdColumn* likely_ids(const SideColumns& side, IdKind kind) {
  for (const std::vector<IdColumn>* columns : {&side.ids, &side.others}) {
    for (const IdColumn& column : *columns) {
      if (column.profile.most_differ() && id_kind(&column) == kind) return &column;
    }
  }
  return nullptr;
}

}  // namespace clustcmp

#include "plan/stored_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "columns/excerpt.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

std::optional<std::string> index_name(const Store& store, const Field& field) {
  for (const Field& other : store.beside(field)) {
    if (other.is_index) return other.is_slice ? other.name.substr(0, other.name.rfind('[')) : other.name;
  }
  return std::nullopt;
}

/// The axes that the other has too. Where one of length 1 stands makes no difference.
std::vector<std::string> shared_axes(const Field& field, const Shape& shape, const Field& other) {
  std::vector<std::string> shared;
  for (std::size_t axis = 0; axis < field.axes.size(); ++axis) {
    const std::string& name = field.axes[axis];
    if (name.empty() || (shape.size() == field.axes.size() && shape[axis] == 1)) continue;
    if (std::ranges::any_of(other.axes, [&](const std::string& its) { return same_name(its, name); }))
      shared.push_back(name);
  }
  return shared;
}

}  // namespace

bool have_one_index(const Store& store, const Field& left, const Field& right) {
  const std::optional<std::string> index = index_name(store, left);
  return index && index == index_name(store, right);
}

void check_axes(Survey& survey, const ChosenColumn& left, const ChosenColumn& right, const Wording& wording) {
  const auto a = shared_axes(left.field, survey.column(left, ReadAs::cells)->shape(), right.field);
  const auto b = shared_axes(right.field, survey.column(right, ReadAs::cells)->shape(), left.field);
  if (std::ranges::equal(a, b, same_name) || !std::ranges::is_permutation(a, b, same_name)) return;
  throw Error(fmt::format(
      "{} has the axes {}, but {} has {}; save one transposed, or give {} to compare them as they are stored",
      left.source.argument, list_choices(a), right.source.argument, list_choices(b),
      wording.flag("by-position")));
}

void check_not_partitioned(const Field& field, const SideFacts& side, const Wording& wording) {
  if (!field.is_partitioned || std::ranges::any_of(side.named, &ColumnFacts::numbers_rows_in_order) ||
      std::ranges::any_of(side.others, &ColumnFacts::numbers_rows_in_order))
    return;
  throw Error(
      fmt::format("{} is partitioned, which puts its rows in an order of their own; name ids that both sides "
                  "have with {}, or give {}",
                  side.description, wording.option("id"), wording.flag("by-position")));
}

}  // namespace clustcmp

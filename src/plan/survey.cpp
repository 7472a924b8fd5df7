#include "plan/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace clustcmp {

void Survey::settle_header(std::size_t store, bool is_header) {
  stores_[store] = stores_[store]->with_header(is_header);
  facts_.erase(store);
}

std::vector<std::string> Survey::taken(std::size_t store) const {
  const auto keys = taken_.find(store);
  return keys == taken_.end() ? std::vector<std::string>() : keys->second;
}

std::vector<Field> Survey::named_ids(std::size_t store) const {
  std::vector<Field> fields;
  for (const std::string& name : options_.id) {
    if (const std::optional<Field> field = stores_[store]->find(name)) fields.push_back(*field);
  }
  return fields;
}

std::vector<Field> Survey::free_fields(std::size_t store) const {
  std::vector<std::string> keys = taken(store);
  for (const Field& field : named_ids(store)) keys.push_back(field.key);
  std::vector<Field> fields = stores_[store]->fields();
  std::erase_if(fields, [&](const Field& field) { return std::ranges::count(keys, field.key) > 0; });
  return fields;
}

std::vector<ColumnFacts> Survey::facts(std::size_t store, const std::vector<Field>& fields) {
  std::map<std::string, ColumnFacts>& known = facts_[store];
  std::vector<std::pair<Field, ColumnPtr>> fresh;
  for (const Field& field : fields) {
    if (!known.contains(field.key))
      fresh.emplace_back(field, stores_[store]->column(field.key, ReadAs::cells));
  }
  for (const ColumnFacts& column : ColumnFacts::of(fresh, crew_)) known.emplace(column.field.key, column);
  std::vector<ColumnFacts> columns(fields.size());
  std::ranges::transform(fields, columns.begin(), [&](const Field& field) { return known.at(field.key); });
  return columns;
}

bool Survey::is_flat_array(std::size_t store, const Field& field, std::uint64_t size) const {
  try {
    const ColumnPtr array = stores_[store]->column(field.key, ReadAs::cells);
    return array->size() == size && squeezed(array->shape()).size() <= 1;
  } catch (const Error&) {
    if (field.is_index) throw;
    return false;  // nobody asked for it, and what cannot be read as labels holds no ids
  }
}

SideFacts Survey::side(const ChosenColumn& column, std::uint64_t size) {
  const std::size_t place = column.source.store;
  const Store& own = store(place);
  const std::vector<Field> named = named_ids(place);
  for (const Field& field : named) {
    const ColumnPtr ids = own.column(field.key, ReadAs::cells);
    if (ids->size() == size) continue;
    throw Error(fmt::format("{} has {} ids, but {} has {} items", ids->description(), ids->size(),
                            column.source.argument, size));
  }
  std::vector<Field> others = named.empty() ? own.beside(column.field) : std::vector<Field>();
  const std::vector<std::string> keys = taken(place);
  std::erase_if(others, [&, in_use = std::set(keys.begin(), keys.end())](const Field& field) {
    if (in_use.contains(field.key)) return true;
    return !own.is_table() && !(is_declared_as_ids(field) && is_flat_array(place, field, size));
  });
  return {place, column.source.argument, size, facts(place, named), facts(place, others)};
}

}  // namespace clustcmp

#pragma once

#include <map>

#include "plan/ids.hpp"

namespace clustcmp {

/// A source whose column is known.
struct ChosenColumn {
  OpenSource source;
  Field field;
};

/// The stores of one plan, and the facts about them that guesses ask for.
class Survey {
 public:
  Survey(std::vector<StorePtr> stores, const InputOptions& options, const Crew& crew)
      : stores_(std::move(stores)), options_(options), crew_(crew) {}

  [[nodiscard]] const Store& store(std::size_t place) const { return *stores_[place]; }
  void settle_header(std::size_t store, bool is_header);
  /// Marks a column as one of labels or counts, which then holds no ids.
  void take(const ChosenColumn& column) { taken_[column.source.store].push_back(column.field.key); }
  void release_all() { taken_.clear(); }
  [[nodiscard]] std::vector<std::string> taken(std::size_t store) const;

  [[nodiscard]] ColumnPtr column(const ChosenColumn& column, ReadAs use = ReadAs::labels) const {
    return store(column.source.store).column(column.field.key, use);
  }
  /// The columns of a store that --id names.
  [[nodiscard]] std::vector<Field> named_ids(std::size_t store) const;
  /// A store's fields, less those that are taken or that --id names.
  [[nodiscard]] std::vector<Field> free_fields(std::size_t store) const;
  /// The facts of some columns of one length.
  [[nodiscard]] std::vector<ColumnFacts> facts(std::size_t store, const std::vector<Field>& fields);
  [[nodiscard]] std::vector<ColumnFacts> facts(std::size_t store) {
    return facts(store, stores_[store]->fields());
  }
  /// What stands beside a column of `size` items.
  [[nodiscard]] SideFacts side(const ChosenColumn& column, std::uint64_t size);

 private:
  [[nodiscard]] bool is_flat_array(std::size_t store, const Field& field, std::uint64_t size) const;

  std::vector<StorePtr> stores_;
  const InputOptions& options_;
  Crew crew_;
  std::map<std::size_t, std::vector<std::string>> taken_;
  std::map<std::size_t, std::map<std::string, ColumnFacts>> facts_;
};

}  // namespace clustcmp

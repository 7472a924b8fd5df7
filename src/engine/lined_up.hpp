#pragma once

#include "engine/items.hpp"

namespace clustcmp {

/// For each item in some order, its row on each side.
using ItemOrder = std::array<RowMap, 2>;

/// A plan's columns, opened, with all that it takes to line them up.
class LinedUp {
 public:
  /// Collective.
  LinedUp(const Plan& plan, std::vector<StorePtr> stores, const Run& run);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] std::span<const StorePtr> stores() const { return stores_; }
  [[nodiscard]] const Column& reference() const { return *reference_; }
  /// Those that join the reference, on the left, with the candidates.
  [[nodiscard]] const std::optional<JoinIds>& ids() const { return ids_; }
  /// False also if the ids agree row for row.
  [[nodiscard]] bool is_joined() const { return ids_ && !ids_->agree; }
  /// The columns that name a side's items, if it has any.
  [[nodiscard]] std::span<const ColumnPtr> shown_ids(std::size_t side) const { return shown_ids_[side]; }

  /// Some of the candidates, each side in its own order unless `order` gives another. It does not
  /// communicate.
  [[nodiscard]] std::unique_ptr<Items> items(Range candidates, const Execution& execution,
                                             const ItemOrder& order = {},
                                             const std::optional<Renaming>& renaming = {}) const;
  /// Collective. walk_items or join_items.
  OneSided stream(Items& items, std::array<bool, 2> keeps,
                  const std::function<void(const ItemStream&)>& take) const;

 private:
  /// A further column, and for each row of the side that it follows, its own.
  struct Following {
    ColumnPtr column;
    RowMap rows;
  };

  [[nodiscard]] RowMap follow(const PlannedExtra& planned) const;

  const Plan& plan_;
  std::vector<StorePtr> stores_;
  const Run& run_;
  Marks marks_;
  ColumnPtr reference_;
  std::vector<ColumnPtr> candidates_;
  std::array<std::array<Following, extra::kinds>, 2> extras_;
  std::array<std::vector<ColumnPtr>, 2> shown_ids_;
  std::optional<JoinIds> ids_;
};

}  // namespace clustcmp

#include "engine/lined_up.hpp"

#include "columns/flag_column.hpp"
#include "columns/flat_columns.hpp"

namespace clustcmp {
namespace {

std::size_t side_of(const PlannedExtra& planned) { return planned.rows.follows_candidate ? 1 : 0; }

}  // namespace

LinedUp::LinedUp(const Plan& plan, std::vector<StorePtr> stores, const Run& run)
    : plan_(plan), stores_(std::move(stores)), run_(run), marks_(Marks::draw(run.ranks)) {
  std::array<ColumnPtr, 2> files;
  run.read([&] {
    const auto open = [&](const PlannedColumn& planned, ReadAs use) {
      return stores_[planned.store]->column(planned.key, use);
    };
    for (const auto& [store, is_header] : plan.headers)
      stores_[store] = stores_[store]->with_header(is_header);
    reference_ = open(plan.reference, ReadAs::labels);
    for (const PlannedColumn& candidate : plan.candidates)
      candidates_.push_back(open(candidate, ReadAs::labels));
    for (const PlannedExtra& planned : plan.extras) {
      const ColumnPtr column =
          open(planned.column, planned.kind == extra::counts ? ReadAs::counts : ReadAs::labels);
      extras_[side_of(planned)][planned.kind].column =
          planned.kind == extra::mask ? flag_column(column) : column;
    }
    for (const std::size_t side : {0, 1}) {
      if (plan.files)
        extras_[side][extra::groups].column = files[side] = file_numbers(plan.files->shapes[side]);
      const IdColumns& ids = !plan.join ? plan.shown_ids : side == 0 ? plan.join->left : plan.join->right;
      for (const std::string& key : ids.keys)
        shown_ids_[side].push_back(stores_[ids.store]->column(key, ReadAs::cells));
      if (plan.join && ids.keys.empty())
        shown_ids_[side].push_back(line_numbers("", ids.lines, ids.first_line_number));
    }
  });
  if (plan.join) ids_.emplace(*plan.join, stores_, run, files);
  for (const PlannedExtra& planned : plan.extras) {
    if (planned.rows.join) extras_[side_of(planned)][planned.kind].rows = follow(planned);
  }
}

/// A mask or groups may well describe more items than are compared.
RowMap LinedUp::follow(const PlannedExtra& planned) const {
  const extra::Kind kind = planned.kind;
  std::array<ColumnPtr, 2> files;
  if (!planned.file_shapes.empty())
    files = {extras_[side_of(planned)][extra::groups].column, file_numbers(planned.file_shapes)};
  const JoinIds ids(planned.rows.join.value(), stores_, run_, files);
  const MatchedRows matched = left_rows(ids, run_);
  const Wording& wording = run_.options.wording;
  if (const std::string text = matched.one_sided.text({true, true}); kind == extra::counts && !text.empty())
    run_.fail(text + "; the counts must be those of the reference's items");
  if (const std::string text = matched.one_sided.text({true, false});
      !text.empty() && !run_.options.common_items) {
    run_.fail(text + "; add them to " + wording.option(extra::options[kind]) + ", or give " +
              wording.flag("common-items") +
              (kind == extra::mask ? " to leave them out" : " to put them in no group"));
  }
  RowMap rows;
  run_.ranks.all_or_none([&] { rows = inverted(matched.rows, ids.columns[0]->size()); });
  return rows;
}

std::unique_ptr<Items> LinedUp::items(Range candidates, const Execution& execution, const ItemOrder& order,
                                      const std::optional<Renaming>& renaming) const {
  auto items = std::make_unique<Items>();
  items->marks = marks_;
  items->sides[0].labels.emplace_back(reference_, order[0], execution);
  for (std::size_t place = candidates.begin; place < candidates.end; ++place) {
    KeyedColumn& candidate = items->candidates().emplace_back(candidates_[place], order[1], execution);
    if (renaming) candidate.rename(*renaming);
  }
  for (const extra::Kind kind : extra::all) {
    for (const std::size_t side : {0, 1}) {
      const auto& [column, rows] = extras_[side][kind];
      const KeyedColumn* twin = items->extra(kind);
      if (column && (twin == nullptr || is_joined()))
        items->sides[side].extras[kind].emplace(column, chained(order[side], rows), execution, twin);
    }
  }
  return items;
}

OneSided LinedUp::stream(Items& items, std::array<bool, 2> keeps,
                         const std::function<void(const ItemStream&)>& take) const {
  if (is_joined()) return join_items(items, ids_.value(), keeps, run_, take);
  run_.read([&] { walk_items(items, run_.crew(), take); });
  run_.check_inputs();
  return {};
}

}  // namespace clustcmp

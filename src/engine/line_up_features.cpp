#include "engine/line_up_features.hpp"

#include <fmt/format.h>

namespace clustcmp {
namespace {

/// The items of `rows` that the reference has too.
std::uint64_t count_compared(const RowMap& rows, std::uint64_t size) {
  return rows ? rows->size() - std::ranges::count(*rows, no_row) : size;
}

bool keeps_order(const RowMap& rows) {
  for (std::uint32_t row = 0; rows && row < rows->size(); ++row) {
    if ((*rows)[row] != row && (*rows)[row] != no_row) return false;
  }
  return true;
}

}  // namespace

ItemOrder line_up_features(const LinedUp& input, const Run& run) {
  const Plan& plan = input.plan();
  const PlannedFeatures& features = plan.features.value();
  const RowMap to_reference = input.is_joined() ? left_rows(input.ids().value(), run).rows : nullptr;
  const MatchedRows matched =
      features.rows.join ? left_rows(JoinIds(*features.rows.join, input.stores(), run), run) : MatchedRows();
  ItemOrder order;
  run.ranks.all_or_none([&] {
    if (features.fits_either_side && !keeps_order(to_reference)) {
      throw Error(features.source +
                  " has no ids, and the reference and the candidate list their items differently, so either "
                  "order may be meant; give the features ids, or put them in one side's file");
    }
    order[1] = chained(matched.rows,
                       features.rows.follows_candidate ? nullptr : inverted(to_reference, plan.items[0]));
    order[0] = chained(order[1], to_reference);
    const std::uint64_t lacking =
        count_compared(to_reference, plan.items[0]) - count_compared(order[0], plan.items[0]);
    if (lacking > 0)
      throw Error(fmt::format("{} lacks the ids of {} of the items compared; add their features",
                              features.source, lacking));
    if (matched.one_sided.ids[1] > 0 && !run.options.common_items)
      throw Error(matched.one_sided.texts[1] + "; give " + run.options.wording.flag("common-items") +
                  " to pass over those features");
  });
  return order;
}

}  // namespace clustcmp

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

FeatureOrder line_up_features(const Plan& plan, const std::optional<JoinIds>& sides,
                              std::span<const StorePtr> stores, const Run& run) {
  const PlannedFeatures& features = plan.features.value();
  const RowMap to_reference = sides ? left_rows(*sides, "", run) : nullptr;
  const std::string way_out =
      run.options.common_items ? "" : "the features must be those of the items compared";
  const RowMap to_side =
      features.rows.join ? left_rows(JoinIds(*features.rows.join, stores, run), way_out, run) : nullptr;
  FeatureOrder order;
  run.ranks.all_or_none([&] {
    if (features.fits_either_side && !keeps_order(to_reference)) {
      throw Error(features.source +
                  " has no ids, and the reference and the candidate list their items differently, so either "
                  "order may be "
                  "meant; give the features ids, or put them in one side's file");
    }
    order.candidate_rows =
        chained(to_side, features.rows.follows_candidate ? nullptr : inverted(to_reference, plan.items[0]));
    order.reference_rows = chained(order.candidate_rows, to_reference);
    const std::uint64_t lacking =
        count_compared(to_reference, plan.items[0]) - count_compared(order.reference_rows, plan.items[0]);
    if (lacking > 0)
      throw Error(fmt::format("{} lacks the ids of {} of the items compared; add their features",
                              features.source, lacking));
  });
  return order;
}

}  // namespace clustcmp

#pragma once

#include "plan/ids.hpp"
#include "plan/survey.hpp"

// What a store itself says of the order of its items.

namespace clustcmp {

/// True if two arrays, or slices of them, have their ids in one place.
[[nodiscard]] bool have_one_index(const Store& store, const Field& left, const Field& right);

/// Throws Error if the two name the same axes in different orders.
void check_axes(Survey& survey, const ChosenColumn& left, const ChosenColumn& right, const Wording& wording);

/// For a side that goes by position against another store. Throws Error if partitions gave it its order.
void check_not_partitioned(const Field& field, const SideFacts& side, const Wording& wording);

}  // namespace clustcmp

#pragma once

#include "plan/ids.hpp"

// Whether the columns beside the labels speak against lining up items by position.

namespace clustcmp {

/// For sides of one length that go by position. Throws Error if their other columns show different orders.
void check_positions(const SideFacts& left, const SideFacts& right, const IdChoice& choice,
                     const Wording& wording);

/// For two sides in one table. Throws Error if the columns that --id names may be meant to join them.
void check_one_id(Facts named, const Wording& wording);

}  // namespace clustcmp

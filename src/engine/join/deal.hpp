#pragma once

#include "engine/join/read_records.hpp"
#include "engine/run.hpp"

namespace clustcmp {

/// Collective. Each rank reads its share of the rows, and those of `pass` go to the rank and partition that
/// their id's hash belongs to, in rounds of a few megabytes a thread. Text labels get their keys where they
/// arrive. Returns true if a row has no id.
bool deal_records(const JoinSide& side, const RecordFormat& format, const HashSplit& split,
                  std::uint64_t pass, Partitions& partitions, const Run& run);

}  // namespace clustcmp

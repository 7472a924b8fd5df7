#pragma once

#include "engine/reading.hpp"
#include "engine/request.hpp"
#include "formats/sheet.hpp"

namespace clustcmp {

/// Gives the rows of list_items, for a reading of the plan that is being run.
using ListItems = std::function<void(const Reading&, const Pairing<Count>&, const TakeBatch&)>;
using TakeReading = std::function<void(Reading, const ListItems&)>;

/// Collective. The engine: opens the sources, makes the plans and runs them. Rank 0 gets each candidate's
/// reading, in order. If anything fails, `take` included, all ranks throw.
void read_tables(const Request& request, const Crew& crew, const TakeReading& take);

struct Planned {
  OpenSources sources;
  std::vector<Source> renamings = {};
  std::vector<Plan> plans = {};
};

/// Collective. Its first steps, which also check the outputs.
[[nodiscard]] Planned plan_request(const Request& request, const Run& run);

/// How a planned column of `request` becomes labels.
[[nodiscard]] SideCoding coding_of(const KeyedColumn& column, const PlannedColumn& planned, const Plan& plan,
                                   const Request& request);
[[nodiscard]] SideRules rules_of(const SideCoding& coding, const LabelRules& labels);

/// What to do about ids that one side lacks.
[[nodiscard]] std::string one_sided_advice(const Wording& wording);

}  // namespace clustcmp

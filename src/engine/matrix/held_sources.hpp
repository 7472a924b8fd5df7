#pragma once

#include "engine/matrix/held_labels.hpp"
#include "engine/read_tables.hpp"

namespace clustcmp {

struct HeldSource {
  HeldSource(std::string source, std::shared_ptr<Items> all, const SideCoding& how, std::uint64_t size,
             RowMap numbers)
      : name(std::move(source)),
        columns(std::move(all)),
        coding(how),
        rows(size),
        items(std::move(numbers)) {}

  std::string name;
  std::shared_ptr<Items> columns;  // which hold its coder
  SideCoding coding;
  std::uint64_t rows;
  RowMap items;  // of each row, unless it goes by position
  HeldLabels labels;
};

/// The candidates of some plans, each read once, over the items that any of them has.
struct HeldSources {
  std::deque<HeldSource> sources;
  std::uint64_t items = 0;
  Buffer<Count> weights;  // empty if each item counts once; 0 if it is masked
  std::vector<std::string> notes;
};

/// For one rank alone. The items are numbered as the reference's rows, and any others after those.
[[nodiscard]] HeldSources hold_sources(std::span<const Plan> plans, const OpenSources& sources,
                                       const Request& request, const Run& run);

}  // namespace clustcmp

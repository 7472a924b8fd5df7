#include "clustcmp/io/read_table.hpp"

#include <algorithm>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/memory.hpp"
#include "clustcmp/io/source.hpp"
#include "engine/tabulate.hpp"
#include "io/features/sum_features.hpp"
#include "io/item_source.hpp"

namespace clustcmp {
namespace {

bool reads_a_stream(const InputOptions& options) {
  const auto sources = {std::optional(options.reference), options.candidate, options.counts,
                        options.features};
  return std::ranges::any_of(sources, [](const auto& source) { return source && is_stream(*source); });
}

Count items_in(const Matrix<Count>& counts) {
  Count items = 0;
  for (ClusterId row = 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId, Count count) { items += count; });
  }
  return items;
}

void check_items_left(Count read, Count labelled, const TableReading& reading) {
  if (labelled > 0) return;
  const std::string sources = reading.reference_source + " and " + reading.candidate_source;
  if (read == 0) throw Error(sources + " hold no items");
  throw Error("no item is left to compare: each of the " + std::to_string(read) + " in " + sources +
              " has a missing label");
}

/// Makes the table from the merged counts of the items that were `read`, and accounts for the others.
void finish(LabelledCounts counts, Count read, const InputOptions& options, const Execution& execution,
            TableReading& reading) {
  const MatrixArrays<Count>& cells = counts.counts.arrays();
  const bool ignores = !options.reference_rules.ignore.empty() || !options.candidate_rules.ignore.empty();
  // The table sums itself anyway, so a pass of our own is only worth it where the two sums may differ.
  std::optional<Count> labelled;
  if (ignores || (cells.weights.empty() && cells.narrow.empty())) labelled = items_in(counts.counts);
  if (labelled) check_items_left(read, *labelled, reading);

  const Table& table = reading.table.emplace(apply_rules(std::move(counts), options.reference_rules,
                                                         options.candidate_rules, reading.notes, execution),
                                             execution);
  reading.ignored_items += read - table.items();
  if (const Count missing = read - labelled.value_or(table.items()); missing > 0) {
    reading.notes.push_back("left out " + std::to_string(missing) + (missing == 1 ? " item" : " items") +
                            " with a missing label");
  }
}

TableReading read_on_all(const InputOptions& options, const Ranks& ranks, const Execution& execution) {
  const Stopwatch clock;
  LinedUp columns;
  std::optional<ItemSource> share;
  const auto open = [&](RowShare ids) {
    columns = line_up(options, execution, ids);
    share.emplace(columns, ranks, execution.threads());
  };
  // Each rank checks a share of the ids. If one finds them in different orders, all have to join.
  ranks.all_or_none([&] {
    open({static_cast<std::uint64_t>(ranks.rank()), static_cast<std::uint64_t>(ranks.size())});
  });
  const bool is_joined = columns.aligned_by == "id";
  if (ranks.all_max(is_joined ? 1 : 0) > 0) {
    ranks.all_or_none([&] {
      if (is_joined) return;
      share.reset();
      open({});
    });
  }
  const double opening_seconds = clock.seconds();
  Tabulation counted = tabulate(*share, share->reference_coder(), share->candidate_coder(), ranks, execution);
  const WholeNumber read = counted.items + ranks.all_wide_sum(share->missing_items());
  share.reset();

  TableReading reading{std::nullopt,
                       columns.reference_source,
                       columns.candidate_source,
                       columns.aligned_by,
                       columns.unmatched_items,
                       columns.notes,
                       opening_seconds + counted.count_seconds,
                       counted.reduce_seconds};
  if (!columns.features) columns = {};
  ranks.on_root([&] { finish(std::move(counted.counts), checked_items(read), options, execution, reading); });
  if (columns.features) reading.feature_sums = sum_features(columns, reading.table, ranks, execution);
  reading.peak_memory_bytes = ranks.all_max(peak_memory_bytes());
  return reading;
}

}  // namespace

TableReading read_table(const InputOptions& options, const Ranks& ranks, const Execution& execution) {
  bool root_alone = false;
  if (ranks.size() > 1) ranks.on_root([&] { root_alone = reads_a_stream(options); });
  if (ranks.all_max(root_alone ? 1 : 0) == 0) return read_on_all(options, ranks, execution);
  TableReading reading;
  ranks.on_root([&] { reading = read_on_all(options, Ranks(), execution); });
  return reading;
}

}  // namespace clustcmp

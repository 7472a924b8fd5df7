#include "engine/reading.hpp"

#include <fmt/format.h>

namespace clustcmp {
namespace {

/// Takes out the row of the items that were not sampled, and keeps the sizes that the columns had with it.
std::optional<Table> sampled_part(const Table& whole, Buffer<Count>& sizes, const Execution& execution) {
  BySide<DecodedKeys> kept{
      {{whole.reference().empty_like(), {Buffer<ClusterId>(whole.rows(), no_cluster)}},
       {whole.candidate().empty_like(), {Buffer<ClusterId>(whole.columns(), no_cluster)}}}};
  const auto keep = [&](std::size_t side, ClusterId cluster) {
    kept[side].labels.append(side == 0 ? whole.reference() : whole.candidate(), cluster);
    kept[side].clusters.places[cluster] = kept[side].clusters.size++;
  };
  std::vector<bool> is_met(whole.columns());
  for (ClusterId row = 0; row < whole.rows(); ++row) {
    if (!whole.reference().has_name(row)) continue;
    keep(0, row);
    whole.row(row).for_each([&](ClusterId column, Count /*count*/) { is_met[column] = true; });
  }
  for (ClusterId column = 0; column < whole.columns(); ++column) {
    if (!is_met[column]) continue;
    keep(1, column);
    sizes.push_back(whole.column_sizes()[column]);
  }
  if (sizes.empty()) return std::nullopt;
  return Table(label_counts(whole.counts(), std::move(kept[0]), std::move(kept[1]), execution), execution);
}

LeftOut left_out_of(const std::array<Count, fates>& items) {
  const auto of = [&](Fate fate) { return items[static_cast<std::size_t>(fate)]; };
  return {.masked = of(Fate::masked),
          .only_in_reference = of(Fate::only_in_reference),
          .only_in_candidate = of(Fate::only_in_candidate)};
}

Count counted_of(const std::array<Count, fates>& items) {
  return items[static_cast<std::size_t>(Fate::compared)] + items[static_cast<std::size_t>(Fate::missing)];
}

}  // namespace

void Reading::score(const ScoreRequest& request, const ScoreRequest& for_groups, const Execution& execution) {
  result.scores = clustcmp::score(table, request, execution, feature_sums ? &*feature_sums : nullptr);
  if (sampling) result.scores.estimates = estimate(table, whole_sizes, *sampling);
  const Execution each =
      execution.with_threads(std::max<std::size_t>(1, execution.threads() / (group_tables.size() + 1)));
  execution.for_each(group_tables.size(), [&](std::size_t group, unsigned /*worker*/) {
    execution.report({"scoring groups", group, group_tables.size()});
    const std::optional<Table>& own = group_tables[group];
    result.groups[group].scores =
        own ? clustcmp::score(*own, for_groups, each) : scores_of_nothing(for_groups);
  });
}

std::optional<Reading> Finishing::attempt(LabelledCounts counts, Count items, Result& result) const {
  RuledCounts ruled = apply_rules(std::move(counts), rules, wording, execution);
  const MatrixArrays<Count>& cells = ruled.counts.counts.arrays();
  std::optional<Table> table;
  if (!cells.weights.empty() || !cells.narrow.empty()) table.emplace(std::move(ruled.counts), execution);
  Buffer<Count> whole_sizes;
  if (table && rules[0].keeps_unlabelled) table = sampled_part(*table, whole_sizes, execution);

  LeftOut& left_out = result.left_out;
  left_out.ignored = ruled.ignored_items;
  left_out.missing = items - left_out.ignored - (table ? table->items() : 0);
  if (rules[0].keeps_unlabelled) {  // the candidate's own items were counted too
    left_out.only_in_candidate = std::min(left_out.only_in_candidate, left_out.missing);
    left_out.missing -= left_out.only_in_candidate;
  }
  result.notes.insert(result.notes.end(), ruled.notes.begin(), ruled.notes.end());
  if (left_out.missing > 0 && !rules[0].keeps_unlabelled)
    result.notes.push_back(fmt::format("left out {} {} with a missing label", left_out.missing,
                                       left_out.missing == 1 ? "item" : "items"));
  if (!table) return std::nullopt;
  return Reading{.table = std::move(*table),
                 .result = std::move(result),
                 .spellings = std::move(ruled.spellings),
                 .ignored_labels = std::move(ruled.ignored_labels),
                 .whole_sizes = std::move(whole_sizes)};
}

Reading Finishing::finish(LabelledCounts counts, Count items, Result result) const {
  if (std::optional<Reading> reading = attempt(std::move(counts), items, result)) return std::move(*reading);
  const std::string sources = result.reference_source + " and " + result.candidate_source;
  const LeftOut& left_out = result.left_out;
  if (left_out.total() == 0) throw Error(sources + " hold no items");
  if (left_out.total() == left_out.missing)
    throw Error(
        fmt::format("no item is left to compare: each of the {} in {} has a missing label", items, sources));
  throw Error(fmt::format("there are no items to compare in {}: {}", sources, left_out.causes()));
}

Reading Finishing::finish(const MergedGroups& merged, const std::function<GroupName(ClusterId)>& name,
                          bool has_local_labels, Result result) const {
  std::array<Count, fates> all{};
  for (const auto& items : merged.items) std::ranges::transform(all, items, all.begin(), std::plus());
  result.left_out = left_out_of(all);
  if (const Count lacking = counted_of(merged.items.back()); lacking > 0)
    result.notes.push_back(fmt::format("{} {} in no group", lacking, lacking == 1 ? "item is" : "items are"));
  const Result model{result.reference_source, result.candidate_source, result.id_columns,
                     result.is_one_table};
  Reading reading = finish(merged.counts.of_all(execution), counted_of(all), std::move(result));

  // A group's text is read by value only if that of all items was.
  const Execution alone;
  Finishing each{rules, wording, alone};
  for (const std::size_t side : {0, 1}) {
    if (reading.labels(side).is_text()) each.rules[side].by_value_beside.reset();
    each.rules[side].takes_notes = false;
  }
  reading.group_tables.resize(merged.labels.named());
  reading.result.groups.resize(merged.labels.named(), model);
  execution.for_each(merged.labels.named(), [&](std::size_t group, unsigned /*worker*/) {
    Result& own = reading.result.groups[group];
    own.group = name(group);
    own.left_out = left_out_of(merged.items[group]);
    if (auto part = each.attempt(merged.counts.of_group(group), counted_of(merged.items[group]), own)) {
      own = std::move(part->result);
      reading.group_tables[group] = std::move(part->table);
    }
  });
  if (!has_local_labels) return reading;

  std::vector<const Table*> tables;
  reading.group_starts = {{{0}, {0}}};
  for (const std::optional<Table>& table : reading.group_tables) {
    if (table) tables.push_back(&*table);
    reading.group_starts[0].push_back(reading.group_starts[0].back() + (table ? table->rows() : 0));
    reading.group_starts[1].push_back(reading.group_starts[1].back() + (table ? table->columns() : 0));
  }
  reading.table = side_by_side(tables, execution);
  return reading;
}

std::string LeftOut::causes() const {
  std::string text;
  for (const auto& [count, cause] :
       {std::pair(missing, "with a missing label"), std::pair(ignored, "ignored"),
        std::pair(masked, "masked"), std::pair(only_in_reference, "only in the reference"),
        std::pair(only_in_candidate, "only in the candidate")}) {
    if (count > 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", fmt::group_digits(count), cause);
  }
  return text;
}

}  // namespace clustcmp

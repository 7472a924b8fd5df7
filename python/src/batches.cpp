#include "batches.hpp"

#include "clustcmp/core/base/limits.hpp"
#include "columns/coded_column.hpp"
#include "engine/count_items.hpp"
#include "engine/merge_counts.hpp"
#include "plan/labels.hpp"

namespace clustcmp::python {
namespace {

CountedBatches count_batch(const Batch& batch, Count& missing_items, const Execution& execution) {
  Items items;
  const KeyedColumn& reference = items.sides[0].labels.emplace_back(batch.reference, nullptr, execution);
  const KeyedColumn& candidate = items.candidates().emplace_back(batch.candidate, nullptr, execution);
  if (batch.counts) items.sides[0].extras[extra::counts].emplace(batch.counts, nullptr, execution);
  const Ranks alone;
  Counters counters(items, {}, execution);
  walk_items(items, {alone, execution}, [&](const ItemStream& stream) { counters.add(stream); });
  Counted counted = std::move(counters.freeze().front());
  missing_items = counted.missing_items;
  const Count total = checked_items(WholeNumber{counted.keyed.items} + missing_items);
  return {merge_counts(std::move(counted.keyed), {.coder = reference.coder(), .stays_text = true},
                       {.coder = candidate.coder(), .stays_text = true}, {alone, execution}),
          total,
          {batch.reference->type(), batch.candidate->type()}};
}

}  // namespace

Reading read_verbatim(const Batch& batch, const Execution& execution) {
  Count missing_items = 0;
  CountedBatches counted =
      count_batch({verbatim_column(batch.reference), verbatim_column(batch.candidate), batch.counts},
                  missing_items, execution);
  if (missing_items > 0)
    throw Error("Input contains NaN or another missing label; clustcmp.compare leaves such items out");
  return {Table(std::move(counted.counts), execution)};
}

void Accumulator::add(const Batch& batch, const Execution& execution) {
  if (batch.reference->size() == 0) return;
  check_holds_labels(*batch.reference);
  check_holds_labels(*batch.candidate);
  // The batch is counted apart, so that a bad label or an interruption leaves the total as it was.
  Count missing_items = 0;
  const CountedBatches counted = count_batch(batch, missing_items, execution);
  execution.report({"counting", batch.reference->size(), batch.reference->size()});
  add(counted);
}

void Accumulator::add(const CountedBatches& batches) {
  const std::scoped_lock lock(mutex_);
  check_intact();
  const Count items = checked_items(WholeNumber{items_} + batches.items);
  const auto keys_of = [](const Labels& labels, Side& side) {
    return text_keys(labels, {0, labels.size()}, side.coder);
  };
  const Buffer<Key> rows = keys_of(batches.counts.reference, sides_[0]);
  const Buffer<Key> columns = keys_of(batches.counts.candidate, sides_[1]);
  is_intact_ = false;
  add_cells(batches.counts.counts, rows, columns);
  for (const std::size_t side : {0, 1}) sides_[side].type = std::max(sides_[side].type, batches.types[side]);
  items_ = items;
  is_intact_ = true;
}

CountedBatches Accumulator::total(const Execution& execution) {
  const std::scoped_lock lock(mutex_);
  check_intact();
  is_intact_ = false;
  KeyedCounts keyed = counter_.freeze();
  add_cells(keyed.counts, keyed.reference, keyed.candidate);
  is_intact_ = true;
  const auto decode = [&](const Side& side, Buffer<Key>& keys) {
    return side.coder.decode(std::move(keys), !is_text(side.type), execution);
  };
  return {label_counts(std::move(keyed.counts), decode(sides_[0], keyed.reference),
                       decode(sides_[1], keyed.candidate), execution),
          items_,
          {sides_[0].type, sides_[1].type}};
}

Reading Accumulator::read(const InputOptions& options, const Execution& execution) {
  CountedBatches all = total(execution);
  const auto rules = [&](std::size_t side, const LabelRules& labels) {
    return SideRules{labels,
                     all.types[side] == LabelType::text ? std::optional(options.missing) : std::nullopt};
  };
  return Finishing{
      {rules(0, options.reference_rules), rules(1, options.candidate_rules)}, options.wording, execution}
      .finish(std::move(all.counts), all.items, {"reference", "candidate"});
}

void Accumulator::add_cells(const Matrix<Count>& cells, std::span<const Key> rows,
                            std::span<const Key> columns) {
  std::vector<Key> reference;
  std::vector<Key> candidate;
  std::vector<Count> counts;
  for (ClusterId row = 0; row < cells.rows(); ++row) {
    cells.row(row).for_each([&](ClusterId column, Count count) {
      reference.push_back(rows[row]);
      candidate.push_back(columns[column]);
      counts.push_back(count);
    });
    if (counts.size() < block_items && row + 1 < cells.rows()) continue;
    counter_.add({std::span<const Key>(reference), std::span<const Key>(candidate), counts});
    reference.clear();
    candidate.clear();
    counts.clear();
  }
}

void Accumulator::check_intact() const {
  if (!is_intact_) throw Error("this accumulator ran out of memory earlier and lost counts; reset it");
}

}  // namespace clustcmp::python

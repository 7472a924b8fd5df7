#include "batches.hpp"

#include "clustcmp/core/base/limits.hpp"
#include "columns/coded_column.hpp"
#include "engine/count_items.hpp"
#include "engine/merge_counts.hpp"
#include "plan/labels.hpp"

namespace clustcmp::python {
namespace {

struct CountedBatch {
  LabelledCounts counts;  // text is not yet read by value
  Count items = 0;
  Count missing_items = 0;
};

CountedBatch count_batch(const Batch& batch, const Execution& execution) {
  Items items{KeyedColumn(batch.reference, nullptr, execution)};
  const KeyedColumn& candidate = items.candidates.emplace_back(batch.candidate, nullptr, execution);
  if (batch.counts) items.counts.emplace(batch.counts, nullptr, execution);
  const Ranks alone;
  Counted counted = std::move(count_items(items, alone, execution).front());
  const Count total = checked_items(WholeNumber{counted.keyed.items} + counted.missing_items);
  return {merge_counts(std::move(counted.keyed), {.coder = items.reference.coder(), .stays_text = true},
                       {.coder = candidate.coder(), .stays_text = true}, alone, execution),
          total, counted.missing_items};
}

std::vector<Key> recode(const Labels& labels, LabelCoder& coder) {
  std::vector<std::string> names(labels.size());
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) names[cluster] = labels.name(cluster);
  std::vector<Key> keys(labels.size());
  coder.encode(std::vector<std::string_view>(names.begin(), names.end()), keys);
  return keys;
}

}  // namespace

Reading read_verbatim(const Batch& batch, const Execution& execution) {
  CountedBatch counted = count_batch(
      {verbatim_column(batch.reference), verbatim_column(batch.candidate), batch.counts}, execution);
  if (counted.missing_items > 0)
    throw Error("Input contains NaN or another missing label; clustcmp.compare leaves such items out");
  return {Table(std::move(counted.counts), execution)};
}

void Accumulator::add(const Batch& batch, const Execution& execution) {
  if (batch.reference->size() == 0) return;
  check_holds_labels(*batch.reference);
  check_holds_labels(*batch.candidate);
  // The batch is counted apart, so that a bad label or an interruption leaves the total as it was.
  const CountedBatch counted = count_batch(batch, execution);
  const std::scoped_lock lock(mutex_);
  check_whole();
  const Count items = checked_items(WholeNumber{items_} + counted.items);
  const std::vector<Key> rows = recode(counted.counts.reference, sides_[0].coder);
  const std::vector<Key> columns = recode(counted.counts.candidate, sides_[1].coder);
  execution.report({"counting", batch.reference->size(), batch.reference->size()});
  whole_ = false;
  add_cells(counted.counts.counts, rows, columns);
  sides_[0].type = std::max(sides_[0].type, batch.reference->type());
  sides_[1].type = std::max(sides_[1].type, batch.candidate->type());
  items_ = items;
  whole_ = true;
}

Reading Accumulator::read(const InputOptions& options, const Execution& execution) {
  const std::scoped_lock lock(mutex_);
  check_whole();
  whole_ = false;
  KeyedCounts keyed = counter_.freeze();
  add_cells(keyed.counts, keyed.reference, keyed.candidate);
  whole_ = true;
  const auto decode = [&](const Side& side, Buffer<Key>& keys) {
    return side.coder.decode(std::move(keys), !is_text(side.type), execution);
  };
  const auto rules = [&](const Side& side, const LabelRules& labels) {
    return SideRules{labels, side.type == LabelType::text ? std::optional(options.missing) : std::nullopt};
  };
  return finish_reading(
      label_counts(std::move(keyed.counts), decode(sides_[0], keyed.reference),
                   decode(sides_[1], keyed.candidate), execution),
      items_, {rules(sides_[0], options.reference_rules), rules(sides_[1], options.candidate_rules)},
      options.wording, {"reference", "candidate"}, execution);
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

void Accumulator::check_whole() const {
  if (!whole_) throw Error("this accumulator ran out of memory earlier and lost counts; reset it");
}

}  // namespace clustcmp::python

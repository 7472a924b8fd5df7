#include "tabulate.hpp"

#include "clustcmp/core/base/limits.hpp"

namespace clustcmp::python {
namespace {

struct Counted {
  KeyedCounts keyed;
  Count missing_items = 0;
};

Counted count(const Batch& batch, KeyMaker& reference, KeyMaker& candidate, const Execution& execution) {
  ColumnSource source(batch, reference, candidate);
  Counter counter(execution);
  counter.add(source);
  return {counter.freeze(), checked_items(source.missing_items())};
}

/// Of several spellings of one number, the first in byte order is kept.
Spellings spellings_of(const DecodedKeys& by_value, std::span<const Key> keys, const LabelCoder& coder) {
  std::vector<std::string> texts(by_value.labels.size());
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const ClusterId cluster = by_value.clusters.places[place];
    if (cluster == no_cluster) continue;
    std::string text;
    coder.spell(keys[place], text);
    if (texts[cluster].empty() || text < texts[cluster]) texts[cluster] = std::move(text);
  }
  Spellings spellings{by_value.labels, Labels::of_text()};
  for (const std::string& text : texts) spellings.texts.append(text);
  return spellings;
}

LabelType verbatim(LabelType type) { return is_text(type) ? LabelType::exact_text : type; }

struct DecodedSide {
  DecodedKeys decoded;
  std::optional<Spellings> spellings;
};

DecodedSide decode(Buffer<Key> keys, const KeyMaker& maker, const Execution& execution) {
  const LabelCoder& coder = maker.coder();
  const bool by_value = coder.all_whole_numbers(keys);
  if (!by_value || !is_text(coder.type())) return {coder.decode(std::move(keys), by_value, execution)};
  DecodedKeys numbers = coder.decode(keys, true, execution);
  Spellings spellings = spellings_of(numbers, keys, coder);
  return {std::move(numbers), std::move(spellings)};
}

/// With no rules there are no notes either.
Tabulation label(Counted counted, const KeyMaker& reference, const KeyMaker& candidate, const Rules* rules,
                 const Execution& execution) {
  const Count items = checked_items(WholeNumber{counted.keyed.items} + counted.missing_items);
  DecodedSide rows = decode(std::move(counted.keyed.reference), reference, execution);
  DecodedSide columns = decode(std::move(counted.keyed.candidate), candidate, execution);
  LabelledCounts counts = label_counts(std::move(counted.keyed.counts), std::move(rows.decoded),
                                       std::move(columns.decoded), execution);
  std::vector<std::string> notes;
  if (rules != nullptr) {
    RuledCounts ruled = apply_rules(
        std::move(counts), {SideRules{rules->reference}, SideRules{rules->candidate}}, {true}, execution);
    counts = std::move(ruled.counts);
    notes = std::move(ruled.notes);
  }
  Table table(std::move(counts), execution);
  const Count ignored = items - table.items();
  return {std::move(table), ignored, std::move(notes), std::move(rows.spellings),
          std::move(columns.spellings)};
}

}  // namespace

Tabulation tabulate(const Batch& batch, const Rules& rules, const Execution& execution) {
  KeyMaker reference("reference", batch.reference.type());
  KeyMaker candidate("candidate", batch.candidate.type());
  return label(count(batch, reference, candidate, execution), reference, candidate, &rules, execution);
}

Tabulation tabulate_verbatim(const Batch& batch, const Execution& execution) {
  KeyMaker reference("labels_true", verbatim(batch.reference.type()));
  KeyMaker candidate("labels_pred", verbatim(batch.candidate.type()));
  Counted counted = count(batch, reference, candidate, execution);
  if (counted.missing_items > 0) {
    throw Error("Input contains NaN or another missing label; clustcmp.compare leaves such items out");
  }
  return label(std::move(counted), reference, candidate, nullptr, execution);
}

void Accumulator::add(const Batch& batch, const Execution& execution) {
  const std::scoped_lock lock(mutex_);
  check_whole();
  if (items_ == 0) {
    reference_ = KeyMaker("reference", batch.reference.type());
    candidate_ = KeyMaker("candidate", batch.candidate.type());
  }
  // The batch is counted apart, so that a bad label or an interruption leaves the total as it was.
  const Counted counted = count(batch, reference_, candidate_, execution);
  const Count items = checked_items(WholeNumber{items_} + counted.keyed.items);
  const Count missing_items = checked_items(WholeNumber{missing_items_} + counted.missing_items);
  execution.report({"counting", batch.reference.size(), batch.reference.size()});
  whole_ = false;
  add_cells(counted.keyed);
  items_ = items, missing_items_ = missing_items, whole_ = true;
}

Tabulation Accumulator::tabulate(const Rules& rules, const Execution& execution) {
  const std::scoped_lock lock(mutex_);
  check_whole();
  whole_ = false;
  Counted counted{counter_.freeze(), missing_items_};
  add_cells(counted.keyed);
  whole_ = true;
  return label(std::move(counted), reference_, candidate_, &rules, execution);
}

void Accumulator::add_cells(const KeyedCounts& cells) {
  std::vector<Key> reference;
  std::vector<Key> candidate;
  std::vector<Count> counts;
  for (ClusterId row = 0; row < cells.counts.rows(); ++row) {
    cells.counts.row(row).for_each([&](ClusterId column, Count count) {
      reference.push_back(cells.reference[row]);
      candidate.push_back(cells.candidate[column]);
      counts.push_back(count);
    });
    if (counts.size() < run_items && row + 1 < cells.counts.rows()) continue;
    counter_.add({std::span<const Key>(reference), std::span<const Key>(candidate), counts});
    reference.clear(), candidate.clear(), counts.clear();
  }
}

void Accumulator::check_whole() const {
  if (!whole_) throw Error("this accumulator ran out of memory earlier and lost counts; reset it");
}

}  // namespace clustcmp::python

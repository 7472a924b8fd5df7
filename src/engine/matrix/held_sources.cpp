#include "engine/matrix/held_sources.hpp"

#include <fmt/format.h>

#include "columns/scan.hpp"
#include "engine/item_walk.hpp"

namespace clustcmp {
namespace {

/// Numbers the items of all sources by their ids.
class ItemNumbers {
 public:
  ItemNumbers(const Run& run, std::vector<std::string>& notes) : run_(run), notes_(notes) {}

  [[nodiscard]] std::uint64_t size() const { return index_.size(); }

  /// The item of each row on the right.
  RowMap add(const JoinIds& ids) {
    const Wording& wording = run_.options.wording;
    if (size() == 0) {
      first_ids_ = ids.columns[0]->description();
      first_size_ = ids.columns[0]->size();
      std::ignore = numbers_of(*ids.columns[0], Execution());  // in order, so that each item is its row
      if (size() < first_size_) refuse(ids);
    } else if (ids.columns[0]->description() != first_ids_) {
      throw Error(fmt::format("the sources would be joined by both {} and {}; name the ids with {}",
                              first_ids_, ids.columns[0]->description(), wording.option("id")));
    }
    Buffer<TextIndex::Number> items = numbers_of(*ids.columns[1], run_.execution);
    std::vector<bool> is_met(size());
    std::uint64_t shared = 0;
    for (const TextIndex::Number item : items) {
      if (is_met[item]) refuse(ids);
      is_met[item] = true;
      shared += item < first_size_ ? 1 : 0;
    }
    if (shared == 0 || has_empty_id_) refuse(ids);
    if (shared < std::max<std::uint64_t>(first_size_, items.size())) {
      if (!run_.options.allows_one_sided()) refuse(ids);
      notes_.push_back(fmt::format("{} share {} of their {} and {} ids", ids.description(), shared,
                                   first_size_, items.size()));
    }
    return std::make_shared<const Buffer<std::uint32_t>>(std::move(items));
  }

 private:
  [[nodiscard]] Buffer<TextIndex::Number> numbers_of(const Column& ids, const Execution& execution) {
    Buffer<TextIndex::Number> numbers(ids.size());
    scan_texts(ids, {0, ids.size()}, execution, [&](std::uint64_t row, Texts texts) {
      if (std::ranges::count(texts, "") > 0) has_empty_id_ = true;
      index_.insert(texts, std::span(numbers).subspan(row));
    });
    return numbers;
  }

  /// A join of the two has the words for what is wrong.
  [[noreturn]] void refuse(const JoinIds& ids) const {
    const std::string text = left_rows(ids, run_).one_sided.text({true, true});
    throw Error(has_empty_id_
                    ? "one of " + ids.description() + " has an item without an id; give every item one"
                    : text + "; " + one_sided_advice(run_.options.wording));
  }

  const Run& run_;
  std::vector<std::string>& notes_;
  TextIndex index_;
  std::string first_ids_;
  std::uint64_t first_size_ = 0;
  std::atomic<bool> has_empty_id_ = false;
};

void read_labels(Items& items, std::span<HeldSource* const> held, const Run& run) {
  std::vector<const Column*> columns;
  for (const KeyedColumn& column : items.candidates()) columns.push_back(&column.column());
  ItemWalk walk(columns, true, run.ranks, run.execution.threads());
  std::atomic<std::uint64_t> done = 0;
  run.execution.for_each(run.execution.threads(), [&](std::size_t /*task*/, unsigned /*worker*/) {
    std::vector<KeyedColumn::Reader> readers;
    walk.run([&](const Box& box) {
      run.execution.report({"reading", done += box.size(), columns.front()->size()});
      for (std::size_t place = 0; place < held.size(); ++place) {
        if (place == readers.size()) readers.push_back(items.candidates()[place].reader());
        held[place]->labels.add(box.item(0), readers[place](box));
      }
    });
  });
}

/// For the reference's rows.
Buffer<Count> read_weights(const LinedUp& input, const Run& run) {
  const std::unique_ptr<Items> items = input.items({0, 0}, run.execution);
  Buffer<Count> weights(input.reference().size(), 1);
  ItemReader reader(*items);
  Execution().for_ranges(weights.size(), input.reference().grain(), [&](std::size_t first, std::size_t end) {
    reader.read(flat_box(weights.size(), first, end - first), [&](const ItemBlock& block) {
      std::ranges::copy(block.counts(block.masked), &weights[first]);
      for (const std::uint32_t place : block.masked) weights[first + place] = 0;
    });
  });
  return weights;
}

}  // namespace

HeldSources hold_sources(std::span<const Plan> plans, const OpenSources& sources, const Request& request,
                         const Run& run) {
  HeldSources held{.items = plans.front().items[0]};
  ItemNumbers numbers(run, held.notes);
  for (const Plan& plan : plans) {
    const LinedUp input(plan, sources.stores, run);
    if (plan.is_saved_table) throw Error("a saved table holds no items to line up with other sources");
    run.read([&] {
      const RowMap rows = input.is_joined() ? numbers.add(input.ids().value()) : nullptr;
      const std::shared_ptr<Items> items = input.items({0, plan.candidates.size()}, run.execution);
      std::vector<HeldSource*> own;
      for (const PlannedColumn& planned : plan.candidates) {
        SideCoding coding = coding_of(items->candidates()[own.size()], planned, plan, request);
        coding.absent = items->marks.absent;
        own.push_back(&held.sources.emplace_back(planned.source, items, coding, plan.items[1], rows));
      }
      read_labels(*items, own, run);
      if (&plan == plans.data() && !plan.extras.empty()) held.weights = read_weights(input, run);
    });
    held.notes.insert(held.notes.end(), plan.notes.begin(), plan.notes.end());
  }
  run.check_inputs();
  if (!held.weights.empty() && numbers.size() > held.items) {
    throw Error(
        fmt::format("{} goes with the items of the first source, {}, which lacks {} ids of the others; start "
                    "with a source that has all ids",
                    run.options.wording.option(extra::options[plans.front().extras.front().kind]),
                    plans.front().reference.source, numbers.size() - held.items));
  }
  held.items = std::max(held.items, numbers.size());
  return held;
}

}  // namespace clustcmp

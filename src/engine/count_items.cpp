#include "engine/count_items.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/count/sieve.hpp"
#include "engine/item_walk.hpp"
#include "formats/pack.hpp"

namespace clustcmp {
namespace {

/// The columns that are read as the walk goes.
std::vector<const Column*> walked_columns(const Items& items) {
  std::vector<const Column*> columns;
  if (!items.reference.rows()) columns.push_back(&items.reference.column());
  columns.push_back(&items.candidates.front().column());
  if (items.counts && !items.counts->rows()) columns.push_back(&items.counts->column());
  return columns;
}

/// A rank's share of the items, without those that lack a label. As a BlockSource it gives the first
/// candidate's.
class ItemSource final : public BlockSource {
 public:
  ItemSource(Items& items, const Ranks& ranks, unsigned threads)
      : items_(items),
        walk_(walked_columns(items), items.reference.rows() || (items.counts && items.counts->rows()), ranks,
              threads),
        counted_(items.candidates.size()) {}

  std::optional<std::uint64_t> length() const override { return walk_.size(); }

  void drain(const Sink& sink) override {
    drain_all([&](std::size_t /*candidate*/, const Block& block) { sink(block); });
  }

  void drain_all(const std::function<void(std::size_t candidate, const Block&)>& sink) {
    std::optional<Readers> readers;  // a thread that gets no items opens no file
    walk_.run([&](const Box& box) {
      if (!readers) readers.emplace(items_);
      const LabelRun reference = readers->reference(box);
      for (std::size_t candidate = 0; candidate < counted_.size(); ++candidate)
        sink(candidate, block_of(box, reference, candidate, *readers));
    });
  }

  [[nodiscard]] std::vector<Counted>& counted() { return counted_; }

 private:
  /// One thread's.
  struct Readers {
    explicit Readers(Items& items) : reference(items.reference.reader()) {
      for (KeyedColumn& candidate : items.candidates) candidates.push_back(candidate.reader());
      if (items.counts) counts.emplace(*items.counts);
    }

    KeyedColumn::Reader reference;
    std::vector<KeyedColumn::Reader> candidates;
    std::optional<CountReader> counts;
    std::vector<std::uint32_t> dropped;
    Sieve sieve;
  };

  Block block_of(const Box& box, const LabelRun& reference, std::size_t candidate, Readers& readers) {
    const LabelRun labels = readers.candidates[candidate](box);
    std::vector<std::uint32_t>& dropped = readers.dropped;
    dropped.clear();
    std::ranges::set_union(reference.missing, labels.missing, std::back_inserter(dropped));
    Block block{reference.keys, labels.keys};
    if (readers.counts) block.counts = readers.counts->read(box, dropped);
    if (dropped.empty()) return block;

    WholeNumber missing = 0;
    WholeNumber unmatched = 0;
    const std::uint64_t first = box.item(0);
    for (const std::uint32_t place : dropped)
      (items_.reference.lacks(first + place) ? unmatched : missing) +=
          block.counts.empty() ? 1 : block.counts[place];
    {
      const std::scoped_lock lock(mutex_);
      Counted& counted = counted_[candidate];
      counted.missing_items = checked_items(counted.missing_items + missing);
      counted.unmatched_items = checked_items(counted.unmatched_items + unmatched);
    }
    return readers.sieve.sift(block, dropped);
  }

  Items& items_;
  ItemWalk walk_;
  std::mutex mutex_;
  std::vector<Counted> counted_;
};

}  // namespace

std::vector<Counted> count_items(Items& items, const Ranks& ranks, const Execution& execution) {
  ItemSource source(items, ranks, execution.threads());
  std::vector<Counted>& counted = source.counted();
  std::vector<Counter> counters;
  if (counted.size() == 1) {
    counters.emplace_back(execution).add(source);
  } else {
    // Threads are seldom at the same candidate, so each counter takes one at a time.
    counters.resize(counted.size());
    std::vector<std::mutex> mutexes(counted.size());
    std::atomic<std::uint64_t> done = 0;
    const std::uint64_t total = source.length().value_or(0) * counted.size();
    execution.for_each(execution.threads(), [&](std::size_t /*task*/, unsigned /*worker*/) {
      source.drain_all([&](std::size_t candidate, const Block& block) {
        execution.report({"counting", done += size(block.reference), total});
        const std::scoped_lock lock(mutexes[candidate]);
        counters[candidate].add(block);
      });
    });
  }
  items.reference.release_items();
  if (items.counts) items.counts->release_items();
  execution.for_each(counters.size(), [&](std::size_t candidate, unsigned /*worker*/) {
    counted[candidate].keyed = counters[candidate].freeze();
  });
  return std::move(counted);
}

Count count_absent_chunks(const Items& items, std::size_t candidate, const Ranks& ranks) {
  AbsentChunks::Words all = items.reference.absent_chunks().words();
  const auto add = [&](const AbsentChunks::Words& words) {
    for (const auto& [place, bits] : words) all[place] |= bits;
  };
  add(items.candidates[candidate].absent_chunks().words());
  if (items.counts) add(items.counts->absent_chunks().words());
  const int senders = ranks.all_hold(all.empty()) ? 0 : ranks.size();
  for (int from = 1; from < senders; ++from) {
    const std::string sent = ranks.broadcast(from == ranks.rank() ? pack(all) : "", from);
    if (ranks.is_root()) add(unpack_as<AbsentChunks::Words>(sent));
  }
  Count count = 0;
  for (const auto& [place, bits] : all) count += std::popcount(bits);
  return count;
}

}  // namespace clustcmp

#include "engine/count_items.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/count/sieve.hpp"
#include "engine/item_walk.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

/// A counter for each candidate.
class Counters {
 public:
  /// Takes a candidate's block, and the ascending places in it whose item lacks a label.
  using Sink =
      std::function<void(std::size_t candidate, const Block&, std::span<const std::uint32_t> dropped)>;
  /// Passes blocks to its argument until none is left. Threads call it at the same time.
  using Drain = std::function<void(const Sink&)>;

  Counters(std::size_t candidates, const Execution& execution)
      : execution_(execution), counted_(candidates), mutexes_(candidates) {
    while (counters_.size() < candidates) counters_.emplace_back(candidates == 1 ? execution : Execution());
  }

  void add(std::uint64_t length, const Drain& drain) {
    if (counters_.size() == 1) {
      SoleSource source(*this, length, drain);
      return counters_[0].add(source);
    }
    // Threads are seldom at the same candidate, so each counter takes one at a time.
    std::atomic<std::uint64_t> done = 0;
    execution_.for_each(execution_.threads(), [&](std::size_t /*task*/, unsigned /*worker*/) {
      sift(drain, [&](std::size_t candidate, const Block& block) {
        execution_.report({"counting", done += size(block.reference), length * counters_.size()});
        const std::scoped_lock lock(mutexes_[candidate]);
        counters_[candidate].add(block);
      });
    });
  }

  std::vector<Counted> freeze() {
    execution_.for_each(counters_.size(), [&](std::size_t candidate, unsigned /*worker*/) {
      counted_[candidate].keyed = counters_[candidate].freeze();
    });
    return std::move(counted_);
  }

 private:
  class SoleSource final : public BlockSource {
   public:
    SoleSource(Counters& counters, std::uint64_t length, const Drain& drain)
        : counters_(counters), length_(length), drain_(drain) {}

    std::optional<std::uint64_t> length() const override { return length_; }
    void drain(const BlockSource::Sink& sink) override {
      counters_.sift(drain_, [&](std::size_t /*candidate*/, const Block& block) { sink(block); });
    }

   private:
    Counters& counters_;
    std::uint64_t length_;
    const Drain& drain_;
  };

  void sift(const Drain& drain, const std::function<void(std::size_t, const Block&)>& count) {
    Sieve sieve;
    drain([&](std::size_t candidate, const Block& block, std::span<const std::uint32_t> dropped) {
      if (!dropped.empty()) {
        WholeNumber items = 0;
        for (const std::uint32_t place : dropped) items += block.counts.empty() ? 1 : block.counts[place];
        const std::scoped_lock lock(mutexes_[candidate]);
        counted_[candidate].missing_items = checked_items(counted_[candidate].missing_items + items);
      }
      count(candidate, sieve.sift(block, dropped));
    });
  }

  const Execution& execution_;
  std::vector<Counter> counters_;
  std::vector<Counted> counted_;
  std::vector<std::mutex> mutexes_;
};

/// One thread's readers of items that go by position.
class ItemReader {
 public:
  explicit ItemReader(Items& items) : reference_(items.reference.reader()) {
    for (KeyedColumn& candidate : items.candidates) candidates_.push_back(candidate.reader());
    if (items.counts) counts_.emplace(*items.counts);
  }

  void read(const Box& box, const Counters::Sink& sink) {
    const LabelRun reference = reference_(box);
    for (std::size_t candidate = 0; candidate < candidates_.size(); ++candidate) {
      const LabelRun labels = candidates_[candidate](box);
      dropped_.clear();
      std::ranges::set_union(reference.missing, labels.missing, std::back_inserter(dropped_));
      sink(candidate,
           {reference.keys, labels.keys, counts_ ? counts_->read(box, dropped_) : std::span<const Count>()},
           dropped_);
    }
  }

 private:
  KeyedColumn::Reader reference_;
  std::vector<KeyedColumn::Reader> candidates_;
  std::optional<CountReader> counts_;
  std::vector<std::uint32_t> dropped_;
};

std::span<const std::uint32_t> find_missing(std::span<const Key> left, std::span<const Key> right,
                                            Key missing, std::vector<std::uint32_t>& places) {
  places.clear();
  for (std::uint32_t place = 0; place < left.size(); ++place) {
    if (left[place] == missing || right[place] == missing) [[unlikely]]
      places.push_back(place);
  }
  return places;
}

}  // namespace

std::vector<Counted> count_items(Items& items, const Ranks& ranks, const Execution& execution) {
  std::vector<const Column*> walked{&items.reference.column(), &items.candidates.front().column()};
  const bool holds_counts = items.counts && items.counts->rows();
  if (items.counts && !holds_counts) walked.push_back(&items.counts->column());
  ItemWalk walk(walked, holds_counts, ranks, execution.threads());
  Counters counters(items.candidates.size(), execution);
  counters.add(walk.size(), [&](const Counters::Sink& sink) {
    std::optional<ItemReader> reader;  // a thread that gets no items opens no file
    walk.run([&](const Box& box) {
      if (!reader) reader.emplace(items);
      reader->read(box, sink);
    });
  });
  return counters.freeze();
}

CountedJoin count_joined(Items& items, bool counts_follow_candidate, const JoinIds& ids,
                         const std::string& way_out, const Run& run) {
  std::array sides{JoinSide{nullptr, {&items.reference}}, JoinSide()};
  for (KeyedColumn& candidate : items.candidates) sides[1].labels.push_back(&candidate);
  if (items.counts) sides[counts_follow_candidate ? 1 : 0].counts = &*items.counts;
  const std::size_t first_candidate = sides[0].columns();
  const std::size_t count_column = counts_follow_candidate ? first_candidate + items.candidates.size() : 1;

  Counters counters(items.candidates.size(), run.execution);
  CountedJoin joined;
  joined.one_sided = join(ids, sides, way_out, run, [&](const MatchStream& stream) {
    counters.add(stream.length, [&](const Counters::Sink& sink) {
      std::vector<std::uint32_t> dropped;
      stream.drain([&](Matches columns) {
        const std::span<const Key> counts = items.counts ? columns[count_column] : std::span<const Key>();
        for (std::size_t candidate = 0; candidate < items.candidates.size(); ++candidate) {
          const std::span<const Key> labels = columns[first_candidate + candidate];
          sink(candidate,
               {columns[0], labels, {reinterpret_cast<const Count*>(counts.data()), counts.size()}},
               find_missing(columns[0], labels, stream.missing, dropped));
        }
      });
    });
  });
  run.ranks.all_or_none([&] { joined.counted = counters.freeze(); });
  return joined;
}

Count count_absent_chunks(const Items& items, std::size_t candidate, const Ranks& ranks) {
  AbsentChunks::Words all = items.reference.absent_chunks().words();
  const auto add = [&](const AbsentChunks::Words& words) {
    for (const auto& [place, bits] : words) all[place] |= bits;
  };
  add(items.candidates[candidate].absent_chunks().words());
  if (items.counts) add(items.counts->absent_chunks().words());
  for (const AbsentChunks::Words& words : from_each(ranks, [&] { return all; })) add(words);
  Count count = 0;
  for (const auto& [place, bits] : all) count += std::popcount(bits);
  return count;
}

}  // namespace clustcmp

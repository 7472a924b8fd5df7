#include "engine/count_items.hpp"

#include <algorithm>
#include <bit>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/count/sieve.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

using Places = std::span<const std::uint32_t>;

WholeNumber items_at(Places places, std::span<const Count> counts) {
  if (counts.empty()) return places.size();
  WholeNumber items = 0;
  for (const std::uint32_t place : places) items += counts[place];
  return items;
}

Places united(Places left, Places right, std::vector<std::uint32_t>& both) {
  if (left.empty() || right.empty()) return left.empty() ? right : left;
  both.clear();
  std::ranges::set_union(left, right, std::back_inserter(both));
  return both;
}

/// A copy of `keys` with `mark` at some places.
Keys marked(const Keys& keys, Places places, Key mark, Buffer<Key>& copy) {
  if (places.empty()) return keys;
  std::visit([&](auto values) { copy.assign(values.begin(), values.end()); }, keys);
  for (const std::uint32_t place : places) copy[place] = mark;
  return std::span<const Key>(copy);
}

class DrainedSource final : public BlockSource {
 public:
  DrainedSource(std::uint64_t length, std::function<void(const Sink&)> drain)
      : length_(length), drain_(std::move(drain)) {}
  std::optional<std::uint64_t> length() const override { return length_; }
  void drain(const Sink& sink) override { drain_(sink); }

 private:
  std::uint64_t length_;
  std::function<void(const Sink&)> drain_;
};

}  // namespace

/// One thread's way to make blocks to count of blocks of items.
class Counters::Sifter {
 public:
  explicit Sifter(Counters& all) : all_(all) {}

  Block sift(const ItemBlock& items, std::size_t candidate) {
    const LabelRun labels = items.candidate(candidate);
    const bool keeps_unlabelled = all_.rules_.keeps_unlabelled;
    const Places missing =
        keeps_unlabelled ? labels.missing : united(items.reference.missing, labels.missing, missing_);
    const Places dropped = united(missing, items.masked, dropped_);
    Block block{items.reference.keys, labels.keys, items.counts(dropped)};
    if (keeps_unlabelled)
      block.reference = marked(block.reference, items.reference.missing, all_.absent_, reference_);
    if (items.groups) return in_groups(block, items, missing, dropped);
    if (dropped.empty()) return block;
    const WholeNumber masked = items_at(items.masked, block.counts);
    const WholeNumber others = items_at(dropped, block.counts) - masked;
    {
      const std::scoped_lock lock(all_.mutexes_[candidate]);
      Counted& counted = all_.counted_[candidate];
      counted.masked_items = checked_items(counted.masked_items + masked);
      counted.missing_items = checked_items(counted.missing_items + others);
    }
    return sieve_.sift(block, dropped);
  }

 private:
  Block in_groups(const Block& block, const ItemBlock& items, Places missing, Places dropped) {
    GroupKeys& groups = *all_.rules_.groups;
    groups.combine(items.groups.value(), block.reference, reference_);
    groups.leave_out(missing, Fate::missing, reference_);
    groups.leave_out(items.masked, Fate::masked, reference_);
    for (const std::size_t side : {0, 1}) {
      if (!items.is_joined || all_.rules_.keeps_one_sided[side]) continue;
      const auto others = std::get<std::span<const Key>>(side == 0 ? block.candidate : block.reference);
      one_sided_.clear();
      for (std::uint32_t place = 0; place < others.size(); ++place) {
        if (others[place] == all_.absent_) one_sided_.push_back(place);
      }
      groups.leave_out(one_sided_, side == 0 ? Fate::only_in_reference : Fate::only_in_candidate, reference_);
      dropped = united(dropped, one_sided_, all_dropped_[side]);
      // The next side fills one_sided_ anew, so `dropped` must not be a view of it.
      if (dropped.data() == one_sided_.data()) dropped = all_dropped_[side] = one_sided_;
    }
    return {std::span<const Key>(reference_), marked(block.candidate, dropped, all_.absent_, candidate_),
            block.counts};
  }

  Counters& all_;
  Sieve sieve_;
  std::vector<std::uint32_t> missing_, dropped_, one_sided_;
  std::array<std::vector<std::uint32_t>, 2> all_dropped_;
  Buffer<Key> reference_, candidate_;
};

Counters::Counters(Items& items, const CountRules& rules, const Execution& execution)
    : absent_(items.marks.absent),
      rules_(rules),
      execution_(execution),
      counted_(items.candidates().size()),
      mutexes_(counted_.size()) {
  while (counters_.size() < counted_.size())
    counters_.emplace_back(counted_.size() == 1 ? execution : Execution());
}

void Counters::sift(const ItemStream& stream, const Sink& sink) {
  Sifter sifter(*this);
  stream.drain([&](const ItemBlock& items) {
    for (std::size_t candidate = 0; candidate < counters_.size(); ++candidate)
      sink(candidate, sifter.sift(items, candidate));
  });
}

void Counters::add(const ItemStream& stream) {
  if (counters_.size() == 1) {
    DrainedSource source(stream.length, [&](const BlockSource::Sink& sink) {
      sift(stream, [&](std::size_t /*candidate*/, const Block& block) { sink(block); });
    });
    return counters_[0].add(source);
  }
  // Threads are seldom at the same candidate, so each counter takes one at a time.
  std::atomic<std::uint64_t> done = 0;
  execution_.for_each(execution_.threads(), [&](std::size_t /*task*/, unsigned /*worker*/) {
    sift(stream, [&](std::size_t candidate, const Block& block) {
      execution_.report({"counting", done += size(block.reference), stream.length * counters_.size()});
      const std::scoped_lock lock(mutexes_[candidate]);
      counters_[candidate].add(block);
    });
  });
}

std::vector<Counted> Counters::freeze() {
  execution_.for_each(counters_.size(), [&](std::size_t candidate, unsigned /*worker*/) {
    counted_[candidate].keyed = counters_[candidate].freeze();
  });
  return std::move(counted_);
}

Count count_absent_chunks(Items& items, std::size_t candidate, const Ranks& ranks) {
  AbsentChunks::Words all = items.reference().absent_chunks().words();
  const auto add = [&](const AbsentChunks::Words& words) {
    for (const auto& [place, bits] : words) all[place] |= bits;
  };
  add(items.candidates()[candidate].absent_chunks().words());
  for (const extra::Kind kind : extra::all) {
    if (const KeyedColumn* column = items.extra(kind)) add(column->absent_chunks().words());
  }
  for (const AbsentChunks::Words& words : from_each(ranks, [&] { return all; })) add(words);
  Count count = 0;
  for (const auto& [place, bits] : all) count += std::popcount(bits);
  return count;
}

}  // namespace clustcmp

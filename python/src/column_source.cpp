#include "column_source.hpp"

#include <cstring>

#include "clustcmp/core/count/sieve.hpp"

namespace clustcmp::python {
namespace {

/// The entries of a block: enough for the counter to plan by, and few enough for the cache.
constexpr std::size_t block_entries = 4 * run_items;

/// One thread's way through a column.
class Cursor {
 public:
  Cursor(const Column& column, KeyMaker& maker)
      : column_(column),
        maker_(maker),
        stored_(maker.coder().type() == LabelType::signed_integer ? column.stored_keys() : Keys()) {}

  /// Sets `missing` for the items that have no label.
  Keys read(std::size_t first, std::span<std::uint8_t> missing) {
    if (size(stored_) > 0) {
      return std::visit([&](auto all) { return Keys(all.subspan(first, missing.size())); }, stored_);
    }
    keys_.resize(missing.size());
    const KeyRun all{keys_, missing};
    for (std::size_t done = 0; done < all.size(); done += run_items) {
      column_.read(first + done, all.part(done, std::min(run_items, all.size() - done)), maker_);
    }
    return std::span<const Key>(keys_);
  }

 private:
  const Column& column_;
  KeyMaker& maker_;
  Keys stored_;
  Buffer<Key> keys_;
};

std::span<const std::uint32_t> marked_places(std::span<const std::uint8_t> marks,
                                             Buffer<std::uint32_t>& places) {
  if (std::memchr(marks.data(), 1, marks.size()) == nullptr) return {};
  places.resize(marks.size());
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < marks.size(); ++place) places[count] = place, count += marks[place];
  return {places.data(), count};
}

}  // namespace

ColumnSource::ColumnSource(const Batch& batch, KeyMaker& reference, KeyMaker& candidate)
    : batch_(batch), reference_(reference), candidate_(candidate) {
  const std::size_t entries = batch.reference.size();
  if (batch.candidate.size() != entries || (!batch.counts.empty() && batch.counts.size() != entries)) {
    throw Error("the labels and their counts must have one length");
  }
  batch.reference.prepare(reference);
  batch.candidate.prepare(candidate);
}

void ColumnSource::drain(const Sink& sink) {
  Cursor reference(batch_.reference, reference_);
  Cursor candidate(batch_.candidate, candidate_);
  Sieve sieve;
  Buffer<std::uint32_t> dropped;
  std::vector<std::uint8_t> missing;
  const std::size_t entries = batch_.reference.size();
  for (std::size_t first = 0; (first = next_.fetch_add(block_entries)) < entries;) {
    missing.assign(std::min(block_entries, entries - first), 0);
    const Block block{reference.read(first, missing), candidate.read(first, missing),
                      batch_.counts.empty() ? batch_.counts : batch_.counts.subspan(first, missing.size())};
    sink(sieve.sift(block, marked_places(missing, dropped)));
  }
  const std::scoped_lock lock(missing_mutex_);
  missing_items_ += sieve.dropped_items();
}

}  // namespace clustcmp::python

#include "column_source.hpp"

#include <cstring>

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

/// The values at the places that are not missing, copied to `kept`.
template <class Value, class Kept>
std::span<const Kept> present(std::span<const Value> values, std::span<const std::uint8_t> missing,
                              Buffer<Kept>& kept) {
  kept.resize(values.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    kept[size] = values[i];
    size += missing[i] == 0 ? 1 : 0;
  }
  return {kept.data(), size};
}

/// Takes the entries without a label out of blocks.
class Sieve {
 public:
  Block sift(const Block& block, std::span<const std::uint8_t> missing) {
    if (std::memchr(missing.data(), 1, missing.size()) == nullptr) return block;
    for (std::size_t i = 0; i < missing.size(); ++i) {
      dropped_ += missing[i] * (block.counts.empty() ? 1 : block.counts[i]);
    }
    return {std::visit([&](auto keys) { return present(keys, missing, reference_); }, block.reference),
            std::visit([&](auto keys) { return present(keys, missing, candidate_); }, block.candidate),
            present(block.counts, missing, counts_)};
  }
  [[nodiscard]] WholeNumber dropped_items() const { return dropped_; }

 private:
  Buffer<Key> reference_;
  Buffer<Key> candidate_;
  Buffer<Count> counts_;
  WholeNumber dropped_ = 0;
};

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
  std::vector<std::uint8_t> missing;
  const std::size_t entries = batch_.reference.size();
  for (std::size_t first = 0; (first = next_.fetch_add(block_entries)) < entries;) {
    missing.assign(std::min(block_entries, entries - first), 0);
    const Block block{reference.read(first, missing), candidate.read(first, missing),
                      batch_.counts.empty() ? batch_.counts : batch_.counts.subspan(first, missing.size())};
    sink(sieve.sift(block, missing));
  }
  const std::scoped_lock lock(missing_mutex_);
  missing_items_ += sieve.dropped_items();
}

}  // namespace clustcmp::python

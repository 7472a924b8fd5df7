#include "io/item_source.hpp"

#include <algorithm>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/count/sieve.hpp"
#include "io/array/array_column.hpp"

namespace clustcmp {
namespace {

std::vector<const LabelColumn*> all_of(const LinedUp& columns) {
  std::vector<const LabelColumn*> all{columns.reference.get(), columns.candidate.get()};
  if (columns.counts) all.push_back(columns.counts.get());
  return all;
}

/// Reads how many items each entry stands for.
class CountReader {
 public:
  explicit CountReader(const LabelColumn& column)
      : column_(column), coder_(column.type()), reader_(column.reader(coder_)) {}

  /// An entry that is left out anyway, as the ascending `dropped` are, may lack its count.
  std::span<const Count> read(const Box& box, std::span<const std::uint32_t> dropped) {
    const LabelRun run = reader_->read_box(box);
    const bool is_unsigned = coder_.type() == LabelType::unsigned_integer;
    const Count offset = is_unsigned ? static_cast<Count>(unsigned_key_offset) : 0;
    counts_.resize(size(run.keys));
    std::visit(
        [&](auto keys) {
          std::ranges::transform(keys, counts_.begin(),
                                 [&](Key key) { return static_cast<Count>(key) + offset; });
        },
        run.keys);
    for (const std::uint32_t place : run.missing) {
      if (!std::ranges::binary_search(dropped, place)) refuse(box, place, "the count is missing");
      counts_[place] = 0;
    }
    if (is_unsigned) return counts_;
    const auto negative =
        std::ranges::find_if(counts_, [](Count count) { return static_cast<Key>(count) < 0; });
    if (negative != counts_.end()) {
      refuse(box, negative - counts_.begin(), "the count is " + std::to_string(static_cast<Key>(*negative)));
    }
    return counts_;
  }

 private:
  [[noreturn]] void refuse(const Box& box, std::size_t place, const std::string& problem) const {
    throw_item_error(column_.description(), box, place, problem + "; counts are whole numbers, 0 or more");
  }

  const LabelColumn& column_;
  LabelCoder coder_;
  std::unique_ptr<LabelReader> reader_;
  Buffer<Count> counts_;
};

/// One thread's readers.
class BlockReader {
 public:
  BlockReader(const LinedUp& columns, LabelCoder& reference, LabelCoder& candidate)
      : reference_(columns.reference->reader(reference)), candidate_(columns.candidate->reader(candidate)) {
    if (columns.counts) counts_.emplace(*columns.counts);
  }

  Block read(const Box& box) {
    const LabelRun reference = reference_->read_box(box);
    const LabelRun candidate = candidate_->read_box(box);
    dropped_.clear();
    std::ranges::set_union(reference.missing, candidate.missing, std::back_inserter(dropped_));
    Block block{reference.keys, candidate.keys};
    if (counts_) block.counts = counts_->read(box, dropped_);
    return sieve_.sift(block, dropped_);
  }

  [[nodiscard]] WholeNumber missing_items() const { return sieve_.dropped_items(); }

 private:
  std::unique_ptr<LabelReader> reference_;
  std::unique_ptr<LabelReader> candidate_;
  std::optional<CountReader> counts_;
  std::vector<std::uint32_t> dropped_;
  Sieve sieve_;
};

}  // namespace

ItemSource::ItemSource(const LinedUp& columns, const Ranks& ranks, unsigned threads)
    : columns_(columns),
      reference_coder_(columns.reference->type()),
      candidate_coder_(columns.candidate->type()),
      walk_(all_of(columns), ranks, threads) {
  if (columns.counts && is_text(columns.counts->type())) {
    throw Error(columns.counts->description() +
                " holds text or mixed types; store the counts as integers of one type");
  }
}

void ItemSource::drain(const Sink& sink) {
  std::optional<BlockReader> reader;  // a thread that gets no items opens no file
  walk_.run([&](const Box& box) {
    if (!reader) reader.emplace(columns_, reference_coder_, candidate_coder_);
    sink(reader->read(box));
  });
  const std::scoped_lock lock(mutex_);
  if (reader) missing_items_ = checked_items(missing_items_ + reader->missing_items());
}

}  // namespace clustcmp

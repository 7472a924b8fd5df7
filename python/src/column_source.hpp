#pragma once

#include <atomic>
#include <mutex>

#include "clustcmp/core/count/block_source.hpp"
#include "column.hpp"

namespace clustcmp::python {

/// Two columns of one length, and how many items each entry stands for (one, if `counts` is empty).
struct Batch {
  Column& reference;
  Column& candidate;
  std::span<const Count> counts = {};
};

/// A batch as blocks to count, less the items that lack a label.
class ColumnSource final : public BlockSource {
 public:
  ColumnSource(const Batch& batch, KeyMaker& reference, KeyMaker& candidate);

  void drain(const Sink& sink) override;
  [[nodiscard]] std::optional<std::uint64_t> length() const override { return batch_.reference.size(); }

  /// The items left out so far.
  [[nodiscard]] WholeNumber missing_items() const { return missing_items_; }

 private:
  Batch batch_;
  KeyMaker& reference_;
  KeyMaker& candidate_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex missing_mutex_;
  WholeNumber missing_items_ = 0;
};

}  // namespace clustcmp::python

#pragma once

#include <mutex>

#include "clustcmp/core/count/block_source.hpp"
#include "io/item_walk.hpp"
#include "io/line_up.hpp"

namespace clustcmp {

/// One rank's share of the items that are lined up, without those that lack a label.
class ItemSource final : public BlockSource {
 public:
  ItemSource(const LinedUp& columns, const Ranks& ranks, unsigned threads);

  void drain(const Sink& sink) override;
  [[nodiscard]] std::optional<std::uint64_t> length() const override { return walk_.size(); }

  [[nodiscard]] const LabelCoder& reference_coder() const { return reference_coder_; }
  [[nodiscard]] const LabelCoder& candidate_coder() const { return candidate_coder_; }
  /// The items that were left out for a missing label.
  [[nodiscard]] Count missing_items() const { return missing_items_; }

 private:
  const LinedUp& columns_;
  LabelCoder reference_coder_;
  LabelCoder candidate_coder_;
  ItemWalk walk_;
  std::mutex mutex_;
  Count missing_items_ = 0;
};

}  // namespace clustcmp

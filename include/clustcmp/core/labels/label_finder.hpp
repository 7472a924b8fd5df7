#pragma once

#include <memory>

#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/labels/label_coder.hpp"

namespace clustcmp {

class KeyIndex;

/// Finds the cluster that a coder's key stands for. Threads may share it.
class LabelFinder {
 public:
  /// Looks among some `clusters` of `labels`. Of those that share a label it finds the first.
  LabelFinder(const Labels& labels, Range clusters, LabelCoder& coder);
  LabelFinder(const Labels& labels, LabelCoder& coder) : LabelFinder(labels, {0, labels.size()}, coder) {}
  LabelFinder(LabelFinder&&) noexcept;
  ~LabelFinder();

  /// Each key's cluster, or no_cluster if none has that label.
  [[nodiscard]] std::vector<ClusterId> find(std::span<const Key> keys) const;
  /// The same for a block of items, of which those at the `missing` places have none.
  void find(const Keys& keys, std::span<const std::uint32_t> missing, std::vector<ClusterId>& clusters) const;

 private:
  LabelCoder& coder_;
  bool are_numbers_;
  std::unique_ptr<KeyIndex> index_;
  Buffer<ClusterId> clusters_;
};

/// Returns the key of each run of equal ones, and sets each item's run. A `missing` item's is no_cluster.
[[nodiscard]] Buffer<Key> keys_of_runs(const Keys& keys, std::span<const std::uint32_t> missing,
                                       std::vector<ClusterId>& run_of_item);

/// The key that a coder of text gives a number's plainest spelling.
[[nodiscard]] Key key_of_numeral(WholeNumber number, LabelEncoder& coder);

/// The keys that a coder of text gives some `clusters` of `labels`.
[[nodiscard]] Buffer<Key> text_keys(const Labels& labels, Range clusters, LabelEncoder& coder);

}  // namespace clustcmp

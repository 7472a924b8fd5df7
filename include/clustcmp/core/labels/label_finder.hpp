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

  /// no_cluster if none has that label.
  [[nodiscard]] ClusterId find(Key key) const;
  /// The same for each key. The items at the `missing` places have none.
  void find(const Keys& keys, std::span<const std::uint32_t> missing, std::vector<ClusterId>& clusters) const;

 private:
  /// True if a key that the index lacks may spell one of its numbers in another way, such as 3.0.
  [[nodiscard]] bool may_be_respelled(Key key) const {
    return key < 0 && are_numbers_ && is_text(coder_.type());
  }
  [[nodiscard]] Key respelled(Key key, std::string_view text) const;
  [[nodiscard]] std::vector<ClusterId> find_all(std::span<const Key> keys) const;

  LabelCoder& coder_;
  bool are_numbers_;
  std::unique_ptr<KeyIndex> index_;
  Buffer<ClusterId> clusters_;
};

/// The key that a coder of text gives a number's plainest spelling.
[[nodiscard]] Key key_of_numeral(WholeNumber number, LabelCoder& coder);

/// The keys that a coder of text gives some `clusters` of `labels`.
[[nodiscard]] Buffer<Key> text_keys(const Labels& labels, Range clusters, LabelCoder& coder);

}  // namespace clustcmp

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// The labels of one side's clusters: all whole numbers, ordered by value, or all text, ordered by bytes.
/// A cluster has no name if it stands for items that the side lacks.
class Labels {
 public:
  Labels() = default;
  /// The labels are `keys[i] + offset`, as of an int64 array (offset 0) or a uint64 one (offset 2^63).
  Labels(Buffer<Key> keys, WholeNumber offset);
  /// Texts that lie end to end in `bytes`.
  [[nodiscard]] static Labels of_text(Buffer<Key> ends = {}, Buffer<char> bytes = {});

  [[nodiscard]] Labels empty_like() const { return is_text_ ? of_text() : Labels(); }

  void reserve(std::size_t labels) { words_.reserve(labels); }
  /// Keeps its kind and its room.
  void clear();
  void append(WholeNumber number) {
    words_.push_back(static_cast<Key>(number));
    if (number < 0) mark_last_negative();
  }
  void append(std::string_view text);
  void append(const Labels& other, ClusterId cluster) {
    if (!other.has_name(cluster)) return append_unnamed();
    if (other.is_text()) return append(other.text(cluster));
    append(other.number(cluster));
  }
  void append_unnamed();

  [[nodiscard]] bool is_text() const { return is_text_; }
  [[nodiscard]] ClusterId size() const { return static_cast<ClusterId>(words_.size()); }
  [[nodiscard]] bool has_name(ClusterId cluster) const {
    return cluster >= unnamed_.size() || !unnamed_[cluster];
  }
  /// The number of clusters before the first without a name.
  [[nodiscard]] ClusterId named() const { return std::min(size(), first_unnamed_); }
  [[nodiscard]] WholeNumber number(ClusterId cluster) const {
    const bool is_negative = words_[cluster] < 0 && cluster < negative_.size() && negative_[cluster];
    return is_negative ? WholeNumber{words_[cluster]} : static_cast<std::uint64_t>(words_[cluster]);
  }
  [[nodiscard]] std::string_view text(ClusterId cluster) const {
    const Key begin = cluster == 0 ? 0 : words_[cluster - 1];
    return {bytes_.data() + begin, static_cast<std::size_t>(words_[cluster] - begin)};
  }
  /// Fetches a label into the cache, unless it is no_cluster. GCC would drop the call if it were not inlined.
  [[gnu::always_inline]] void prefetch(ClusterId cluster) const {
    if (cluster == no_cluster) return;
    __builtin_prefetch(is_text_ ? static_cast<const void*>(text(cluster).data()) : &words_[cluster]);
  }
  /// A label of either kind, as people read it. Empty for a cluster without a name.
  [[nodiscard]] std::string name(ClusterId cluster) const;

  bool operator==(const Labels&) const = default;

 private:
  void mark_last_negative();

  bool is_text_ = false;
  Buffer<Key> words_;           // each number's low 64 bits, or where each text ends in bytes_
  std::vector<bool> negative_;  // the 65th bit of each number, up to the last negative one
  Buffer<char> bytes_;
  std::vector<bool> unnamed_;  // up to the last such cluster
  ClusterId first_unnamed_ = no_cluster;
};

}  // namespace clustcmp

#pragma once

#include <optional>
#include <span>

#include "core/count/key_index.hpp"
#include "core/count/key_kernels.hpp"

namespace clustcmp {

/// The keys that one side of a grid has places for, in ascending order: a whole range, or some of it.
class Axis {
 public:
  explicit Axis(KeyRange range) : range_(range) {}
  explicit Axis(std::span<const Key> ascending)
      : range_{ascending.front(), ascending.back()}, index_(std::in_place) {
    for (const Key key : ascending) index_->insert(key);
  }

  [[nodiscard]] bool is_range() const { return !index_; }
  [[nodiscard]] KeyRange range() const { return range_; }
  [[nodiscard]] ClusterId size() const {
    return static_cast<ClusterId>(index_ ? index_->keys().size() : range_.size());
  }
  [[nodiscard]] Key key(ClusterId place) const { return index_ ? index_->keys()[place] : range_.low + place; }

  /// Writes each key's place, or no_cluster if it has none. Returns true if all have one.
  bool locate(const Keys& keys, ClusterId* places) const {
    if (!index_) return locate_in_range(keys, range_, places);
    ClusterId seen = 0;
    std::visit(
        [&](auto span) {
          for (const Key key : span) seen |= * places++ = index_->find(key);
        },
        keys);
    return seen != no_cluster;
  }

 private:
  KeyRange range_;
  std::optional<KeyIndex> index_;
};

}  // namespace clustcmp

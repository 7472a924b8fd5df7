#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "clustcmp/io/label_column.hpp"

namespace clustcmp {

/// Puts a LabelRun together from pieces.
class RunBuilder {
 public:
  void clear() {
    keys_.clear();
    missing_.clear();
  }

  void append(const LabelRun& piece) {
    for (const std::uint32_t place : piece.missing) add_missing(keys_.size() + place);
    std::visit([&](auto keys) { std::copy(keys.begin(), keys.end(), extend(keys.size()).begin()); },
               piece.keys);
  }

  /// An empty text is a missing label, as an empty cell is.
  void append(std::span<const std::string_view> texts, LabelCoder& coder) {
    for (std::size_t place = 0; place < texts.size(); ++place) {
      if (texts[place].empty()) add_missing(keys_.size() + place);
    }
    coder.encode(texts, extend(texts.size()));
  }

  /// Adds keys for the caller to fill.
  std::span<Key> extend(std::size_t count) {
    keys_.resize(keys_.size() + count);
    return std::span(keys_).last(count);
  }

  /// Places must ascend.
  void add_missing(std::size_t place) { missing_.push_back(static_cast<std::uint32_t>(place)); }

  [[nodiscard]] LabelRun run() const { return {std::span<const Key>(keys_), missing_}; }

 private:
  Buffer<Key> keys_;
  std::vector<std::uint32_t> missing_;
};

}  // namespace clustcmp

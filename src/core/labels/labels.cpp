#include "clustcmp/core/labels/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clustcmp {

Labels::Labels(Buffer<Key> keys, WholeNumber offset) : words_(std::move(keys)) {
  const auto first_other = std::ranges::partition_point(words_, [&](Key key) { return key + offset < 0; });
  negative_.assign(first_other - words_.begin(), true);
  if (offset == 0) return;
  for (Key& word : words_) word = static_cast<Key>(word + offset);
}

Labels Labels::of_text(Buffer<Key> ends, Buffer<char> bytes) {
  Labels labels;
  labels.is_text_ = true;
  labels.words_ = std::move(ends);
  labels.bytes_ = std::move(bytes);
  return labels;
}

void Labels::clear() {
  words_.clear();
  negative_.clear();
  bytes_.clear();
  unnamed_.clear();
  first_unnamed_ = no_cluster;
}

void Labels::mark_last_negative() {
  negative_.resize(words_.size());
  negative_.back() = true;
}

void Labels::append(std::string_view text) {
  bytes_.resize(bytes_.size() + text.size());
  std::ranges::copy(text, bytes_.data() + bytes_.size() - text.size());
  words_.push_back(static_cast<Key>(bytes_.size()));
}

void Labels::append_unnamed() {
  first_unnamed_ = named();
  words_.push_back(static_cast<Key>(bytes_.size()));  // an empty text, or the number 0
  unnamed_.resize(words_.size());
  unnamed_.back() = true;
}

std::string Labels::name(ClusterId cluster) const {
  if (!has_name(cluster)) return {};
  return is_text_ ? std::string(text(cluster)) : fmt::to_string(number(cluster));
}

}  // namespace clustcmp

#include "clustcmp/core/labels/renaming.hpp"

#include <numeric>

namespace clustcmp {

Key KeyRenamer::operator()(Key key) const {
  if (const ClusterId row = finder_.find(key); row != no_cluster) return targets_[row];
  std::string name;
  before_.spell(key, name);
  const std::string_view text = name;
  after_.encode({&text, 1}, {&key, 1});
  return key;
}

std::optional<ClusterId> find_second_name(const Renaming& renaming) {
  LabelCoder coder(LabelType::exact_text);
  const Range rows{0, renaming.from.size()};
  const LabelFinder finder(renaming.from, coder);
  const Buffer<Key> from = text_keys(renaming.from, rows, coder);
  for (ClusterId row = 0; row < rows.end; ++row) {
    const ClusterId first = finder.find(from[row]);
    if (first != row && renaming.to.name(first) != renaming.to.name(row)) return row;
  }
  return std::nullopt;
}

RenamedLabels rename(const Labels& labels, const Renaming& renaming, const Execution& execution) {
  LabelCoder coder(LabelType::exact_text);
  const LabelFinder finder(renaming.from, coder);
  const Buffer<Key> targets = text_keys(renaming.to, {0, renaming.to.size()}, coder);
  Buffer<Key> keys = text_keys(labels, {0, labels.named()}, coder);
  ClusterId renamed = 0;
  for (Key& key : keys) {
    const ClusterId row = finder.find(key);
    if (row == no_cluster) continue;
    key = targets[row];
    ++renamed;
  }
  const bool by_value = !labels.is_text() && (!renaming.to.is_text() || renamed == 0);
  const auto decode = [&](Buffer<Key> distinct) {
    return coder.decode(std::move(distinct), by_value, execution);
  };
  DecodedKeys side = decode_in_any_order(keys, decode, execution);
  if (labels.named() < labels.size()) {
    side.labels.append_unnamed();
    side.clusters.places.push_back(side.clusters.size++);
  }
  return {std::move(side), renamed};
}

}  // namespace clustcmp

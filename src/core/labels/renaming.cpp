#include "clustcmp/core/labels/renaming.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace clustcmp {

Key KeyRenamer::operator()(Key key) const {
  if (const ClusterId row = finder_.find(key); row != no_cluster) return targets_[row];
  std::string name;
  before_.spell(key, name);
  if (const auto number = is_by_value_ ? parse_whole_number(name) : std::nullopt)
    name = fmt::to_string(*number);
  return after_.key_of(name);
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

Renaming for_spellings(const Renaming& of_numbers, const Labels& texts) {
  std::map<WholeNumber, std::string_view> spellings;
  for (ClusterId cluster = 0; cluster < texts.named(); ++cluster) {
    if (const auto value = parse_whole_number(texts.text(cluster)))
      spellings.emplace(*value, texts.text(cluster));
  }
  Renaming renaming{Labels::of_text(), Labels::of_text()};
  std::map<WholeNumber, std::string_view> targets;
  for (ClusterId row = 0; row < of_numbers.from.size(); ++row) {
    const std::string_view target = of_numbers.to.text(row);
    const auto value = parse_whole_number(target);
    const std::string_view spelled = value ? spellings.emplace(*value, target).first->second : target;
    targets.emplace(of_numbers.from.number(row), spelled);
    renaming.from.append(of_numbers.from.name(row));
    renaming.to.append(spelled);
  }
  for (ClusterId cluster = 0; cluster < texts.named(); ++cluster) {
    const auto value = parse_whole_number(texts.text(cluster));
    if (!value) continue;
    const bool is_renamed = targets.contains(*value);
    if (!is_renamed && spellings[*value] == texts.text(cluster)) continue;
    renaming.from.append(texts.text(cluster));
    renaming.to.append(is_renamed ? targets[*value] : spellings[*value]);
  }
  return renaming;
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

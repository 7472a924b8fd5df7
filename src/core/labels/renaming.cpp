#include "clustcmp/core/labels/renaming.hpp"

#include "core/count/key_index.hpp"

namespace clustcmp {

void KeyRenamer::rename(std::span<Key> keys) const {
  const std::vector<ClusterId> rows = finder_.find(keys);
  std::vector<Key> unlisted;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (rows[i] == no_cluster) unlisted.push_back(keys[i]);
  }
  const Labels names = before_.spell(unlisted);
  Buffer<Key> kept = text_keys(names, {0, names.size()}, after_);
  for (ClusterId i = 0; is_by_value_ && i < names.size(); ++i) {
    const auto number = kept[i] < 0 ? parse_whole_number(names.text(i)) : std::nullopt;
    if (number) kept[i] = key_of_numeral(*number, after_);
  }
  for (std::size_t i = 0, next = 0; i < keys.size(); ++i)
    keys[i] = rows[i] != no_cluster ? targets_[rows[i]] : kept[next++];
}

std::optional<ClusterId> find_second_name(const Renaming& renaming) {
  LabelCoder coder(LabelType::exact_text);
  const Range rows{0, renaming.from.size()};
  const LabelFinder finder(renaming.from, coder);
  const std::vector<ClusterId> firsts = finder.find(text_keys(renaming.from, rows, coder));
  for (ClusterId row = 0; row < rows.end; ++row) {
    const ClusterId first = firsts[row];
    if (first != row && renaming.to.name(first) != renaming.to.name(row)) return row;
  }
  return std::nullopt;
}

Renaming for_spellings(const Renaming& of_numbers, const Labels& texts) {
  struct Names {
    std::string_view spelling;  // the first that was met
    std::string_view target;    // empty unless the value is renamed
  };
  LabelCoder coder(LabelType::exact_text);
  KeyIndex values;
  Buffer<Names> names;
  const auto names_of = [&](WholeNumber value) -> Names& {
    const ClusterId place = values.insert(key_of_numeral(value, coder));
    return place < names.size() ? names[place] : names.emplace_back();
  };
  const auto settle_spelling = [&](std::string_view text) {
    const auto value = parse_whole_number(text);
    if (!value) return text;
    std::string_view& spelling = names_of(*value).spelling;
    return spelling.empty() ? spelling = text : spelling;
  };
  for (ClusterId cluster = 0; cluster < texts.named(); ++cluster) settle_spelling(texts.text(cluster));

  Renaming renaming{Labels::of_text(), Labels::of_text()};
  for (ClusterId row = 0; row < of_numbers.from.size(); ++row) {
    const std::string_view target = settle_spelling(of_numbers.to.text(row));
    names_of(of_numbers.from.number(row)).target = target;
    renaming.from.append(of_numbers.from.name(row));
    renaming.to.append(target);
  }
  for (ClusterId cluster = 0; cluster < texts.named(); ++cluster) {
    const auto value = parse_whole_number(texts.text(cluster));
    if (!value) continue;
    const auto [spelling, target] = names_of(*value);
    if (target.empty() && spelling == texts.text(cluster)) continue;
    renaming.from.append(texts.text(cluster));
    renaming.to.append(target.empty() ? spelling : target);
  }
  return renaming;
}

RenamedLabels rename(const Labels& labels, const Renaming& renaming, const Execution& execution) {
  LabelCoder coder(LabelType::exact_text);
  const LabelFinder finder(renaming.from, coder);
  const Buffer<Key> targets = text_keys(renaming.to, {0, renaming.to.size()}, coder);
  Buffer<Key> keys = text_keys(labels, {0, labels.named()}, coder);
  ClusterId renamed = 0;
  const std::vector<ClusterId> rows = finder.find(keys);
  for (std::size_t cluster = 0; cluster < keys.size(); ++cluster) {
    if (rows[cluster] == no_cluster) continue;
    keys[cluster] = targets[rows[cluster]];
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

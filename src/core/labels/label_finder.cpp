#include "clustcmp/core/labels/label_finder.hpp"

#include <fmt/format.h>

#include "core/count/key_index.hpp"

namespace clustcmp {
namespace {

/// For a coder of numbers.
std::optional<Key> key_of_number(const Labels& labels, ClusterId cluster, WholeNumber offset) {
  const auto number = labels.is_text() ? parse_whole_number(labels.text(cluster)) : labels.number(cluster);
  const WholeNumber key = number.value_or(0) - offset;
  return number && key == static_cast<Key>(key) ? std::optional(static_cast<Key>(key)) : std::nullopt;
}

}  // namespace

Buffer<Key> keys_of_runs(const Keys& keys, std::span<const std::uint32_t> missing,
                         std::vector<ClusterId>& run_of_item) {
  run_of_item.assign(size(keys), 0);
  for (const std::uint32_t place : missing) run_of_item[place] = no_cluster;
  Buffer<Key> runs;
  const auto number_runs = [&](auto values) {
    for (std::size_t place = 0; place < values.size(); ++place) {
      if (run_of_item[place] == no_cluster) continue;
      if (runs.empty() || runs.back() != values[place]) runs.push_back(values[place]);
      run_of_item[place] = static_cast<ClusterId>(runs.size() - 1);
    }
  };
  std::visit(number_runs, keys);
  return runs;
}

Key key_of_numeral(WholeNumber number, LabelEncoder& coder) {
  if (number >= 0 && number < plain_limit) return static_cast<Key>(number);
  return coder.key_of(fmt::to_string(number));
}

Buffer<Key> text_keys(const Labels& labels, Range clusters, LabelEncoder& coder) {
  Buffer<Key> keys(clusters.size());
  Buffer<std::string_view> texts;
  for (ClusterId cluster = clusters.begin; cluster < clusters.end; ++cluster) {
    if (labels.is_text()) {
      texts.push_back(labels.text(cluster));
    } else {
      keys[cluster - clusters.begin] = key_of_numeral(labels.number(cluster), coder);
    }
  }
  coder.encode(texts, keys);
  return keys;
}

LabelFinder::LabelFinder(const Labels& labels, Range clusters, LabelCoder& coder)
    : coder_(coder), are_numbers_(!labels.is_text()), index_(std::make_unique<KeyIndex>()) {
  const Buffer<Key> keys = is_text(coder.type()) ? text_keys(labels, clusters, coder) : Buffer<Key>();
  for (ClusterId cluster = clusters.begin; cluster < clusters.end; ++cluster) {
    if (!labels.has_name(cluster)) continue;
    const auto key =
        keys.empty() ? key_of_number(labels, cluster, coder.offset()) : keys[cluster - clusters.begin];
    if (key) index_->insert(*key);
    clusters_.resize(index_->keys().size(), cluster);
  }
}

LabelFinder::LabelFinder(LabelFinder&&) noexcept = default;
LabelFinder::~LabelFinder() = default;

std::vector<ClusterId> LabelFinder::find(std::span<const Key> keys) const {
  std::vector<ClusterId> found = index_->find(keys);
  if (are_numbers_ && is_text(coder_.type())) {  // a text such as 3.0 may be one of them
    std::vector<std::size_t> lacking;
    std::vector<Key> others;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (found[i] != no_cluster || keys[i] >= 0) continue;
      lacking.push_back(i);
      others.push_back(keys[i]);
    }
    const Labels texts = coder_.spell(others);
    for (ClusterId i = 0; i < texts.size(); ++i) {
      if (const auto number = parse_whole_number(texts.text(i))) others[i] = key_of_numeral(*number, coder_);
    }
    for (std::size_t i = 0; const ClusterId place : index_->find(others)) found[lacking[i++]] = place;
  }
  for (ClusterId& place : found) place = place == no_cluster ? no_cluster : clusters_[place];
  return found;
}

void LabelFinder::find(const Keys& keys, std::span<const std::uint32_t> missing,
                       std::vector<ClusterId>& clusters) const {
  const std::vector<ClusterId> found = find(keys_of_runs(keys, missing, clusters));
  for (ClusterId& run : clusters) run = run == no_cluster ? no_cluster : found[run];
}

}  // namespace clustcmp

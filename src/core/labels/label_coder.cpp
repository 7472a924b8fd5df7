#include "clustcmp/core/labels/label_coder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/radix_sort.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "core/labels/text_order.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t batch = 1024;
constexpr std::size_t task_labels = 1 << 16;

/// The leading keys, which stand for texts in the dictionary. The rest are plain numbers.
std::span<const Key> dictionary_keys(std::span<const Key> keys) {
  return {keys.begin(), std::ranges::lower_bound(keys, 0)};
}

DecodedKeys decode_numbers(Buffer<Key> keys, WholeNumber offset) {
  ClusterMap clusters = ClusterMap::keeping(checked_clusters(keys.size()));
  return {Labels(std::move(keys), offset), std::move(clusters)};
}

}  // namespace

void keep_dropped(DecodedKeys& side) {
  if (side.labels.named() == side.labels.size()) side.labels.append_unnamed();
  side.clusters.size = side.labels.size();
  std::ranges::replace(side.clusters.places, no_cluster, side.labels.named());
}

void LabelEncoder::encode(std::span<const std::string_view> texts, std::span<Key> keys) {
  std::array<std::string_view, batch> others;
  std::array<std::size_t, batch> places;
  std::array<TextIndex::Number, batch> numbers;
  const bool trims = type_ == LabelType::text;
  for (std::size_t next = 0; next < texts.size();) {
    std::size_t count = 0;
    for (; next < texts.size() && count < batch; ++next) {
      const std::string_view text = trims ? trim_spaces(texts[next]) : texts[next];
      keys[next] = plain_number(text);
      if (keys[next] != not_plain) continue;
      others[count] = text;
      places[count++] = next;
    }
    if (count > 0) number(std::span(others).first(count), std::span(numbers).first(count));
    for (std::size_t i = 0; i < count; ++i) keys[places[i]] = -1 - Key{numbers[i]};
  }
}

Labels LabelCoder::spell(std::span<const Key> keys) const {
  std::vector<TextIndex::Number> numbers;
  for (const Key key : keys) {
    if (is_in_dictionary(key)) numbers.push_back(-1 - key);
  }
  std::vector<std::string_view> stored;
  if (!numbers.empty()) stored = dictionary_->texts_while_inserting(numbers);
  Labels spelled = Labels::of_text();
  for (std::size_t next = 0; const Key key : keys) {
    if (is_in_dictionary(key)) {
      spelled.append(stored[next++]);
    } else {
      std::string digits;
      spell(key, digits);
      spelled.append(digits);
    }
  }
  return spelled;
}

void LabelCoder::spell(Key key, std::string& text) const {
  if (is_in_dictionary(key)) {
    text += text_while_encoding(key);
    return;
  }
  const fmt::format_int digits = type() == LabelType::unsigned_integer
                                     ? fmt::format_int(static_cast<std::uint64_t>(key + unsigned_key_offset))
                                     : fmt::format_int(key);
  text.append(digits.data(), digits.size());
}

bool LabelCoder::all_whole_numbers(std::span<const Key> keys, const MissingWords& missing) const {
  if (type() != LabelType::text) return !is_text(type());
  return std::ranges::all_of(dictionary_keys(keys),
                             [&](Key key) { return missing.is_whole_or_missing(text_of(key)); });
}

bool LabelCoder::any_zero_padded(std::span<const Key> keys) const {
  return is_text(type()) &&
         std::ranges::any_of(dictionary_keys(keys), [&](Key key) { return is_zero_padded(text_of(key)); });
}

DecodedKeys LabelCoder::decode(Buffer<Key> keys, bool by_value, const Execution& execution) const {
  if (type() == LabelType::unsigned_integer) return decode_numbers(std::move(keys), unsigned_key_offset);
  if (is_text(type()) && !by_value) return decode_as_bytes(keys, execution);
  if (is_text(type()) && !dictionary_keys(keys).empty()) return decode_by_value(keys);
  return decode_numbers(std::move(keys), 0);
}

DecodedKeys LabelCoder::decode_by_value(std::span<const Key> keys) const {
  const auto first_plain = static_cast<ClusterId>(dictionary_keys(keys).size());
  Buffer<std::pair<WholeNumber, ClusterId>> spelled;
  for (ClusterId place = 0; place < first_plain; ++place) {
    if (const auto value = parse_whole_number(text_of(keys[place]))) spelled.emplace_back(*value, place);
  }
  std::ranges::sort(spelled);

  DecodedKeys decoded{Labels(), {Buffer<ClusterId>(keys.size(), no_cluster)}};
  ClusterId& size = decoded.clusters.size;
  const auto add = [&](WholeNumber value, ClusterId place) {
    if (size == 0 || decoded.labels.number(size - 1) != value) {
      decoded.labels.append(value);
      ++size;
    }
    decoded.clusters.places[place] = size - 1;
  };
  ClusterId plain = first_plain;
  for (const auto& [value, place] : spelled) {
    for (; plain < keys.size() && keys[plain] < value; ++plain) add(keys[plain], plain);
    add(value, place);
  }
  for (; plain < keys.size(); ++plain) add(keys[plain], plain);
  return decoded;
}

DecodedKeys LabelCoder::decode_as_bytes(std::span<const Key> keys, const Execution& execution) const {
  const std::size_t first_plain = dictionary_keys(keys).size();
  Labels numerals = Labels::of_text();
  for (const Key key : keys.subspan(first_plain)) numerals.append(fmt::format_int(key).c_str());
  Buffer<PlacedText> texts(keys.size());
  execution.for_ranges(keys.size(), task_labels, [&](std::size_t begin, std::size_t end) {
    for (ClusterId place = begin; place < end; ++place)
      texts[place] = {place < first_plain ? text_of(keys[place]) : numerals.text(place - first_plain), place};
  });
  sort_texts(texts, execution);

  ClusterMap clusters{Buffer<ClusterId>(keys.size())};
  std::span<const PlacedText> kept = texts;
  if (type() == LabelType::text && !kept.empty() && kept.front().size == 0) {
    clusters.places[kept.front().place] = no_cluster;
    kept = kept.subspan(1);
  }
  clusters.size = kept.size();
  Buffer<Key> ends(kept.size());
  std::transform_inclusive_scan(kept.begin(), kept.end(), ends.begin(), std::plus(),
                                [](const PlacedText& text) { return Key{text.size}; });
  Buffer<char> bytes(ends.empty() ? 0 : ends.back());
  execution.for_ranges(kept.size(), task_labels, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t ahead = 32;
    for (ClusterId cluster = begin; cluster < end; ++cluster) {
      if (cluster + ahead < end) {
        kept[cluster + ahead].prefetch();
        __builtin_prefetch(&clusters.places[kept[cluster + ahead].place], 1);
      }
      std::ranges::copy(kept[cluster].text(), bytes.data() + ends[cluster] - kept[cluster].size);
      clusters.places[kept[cluster].place] = cluster;
    }
  });
  return {Labels::of_text(std::move(ends), std::move(bytes)), std::move(clusters)};
}

DecodedKeys decode_in_any_order(std::span<const Key> keys,
                                const std::function<DecodedKeys(Buffer<Key>)>& decode,
                                const Execution& execution) {
  struct Placed {
    Key key;
    std::size_t place;
  };
  Buffer<Placed> sorted(keys.size());
  for (std::size_t place = 0; place < keys.size(); ++place) sorted[place] = {keys[place], place};
  radix_sort(
      sorted, [](const Placed& placed) { return ascending_order(placed.key); }, execution);
  Buffer<Key> distinct;
  Buffer<ClusterId> places(keys.size());
  for (const auto [key, place] : sorted) {
    if (distinct.empty() || distinct.back() != key) distinct.push_back(key);
    places[place] = distinct.size() - 1;
  }
  DecodedKeys decoded = decode(std::move(distinct));
  for (ClusterId& place : places) place = decoded.clusters.places[place];
  decoded.clusters.places = std::move(places);
  return decoded;
}

LabelledCounts label_counts(Matrix<Count> counts, DecodedKeys reference, DecodedKeys candidate,
                            const Execution& execution) {
  return {std::move(reference.labels), std::move(candidate.labels),
          regroup(std::move(counts), reference.clusters, candidate.clusters, execution)};
}

}  // namespace clustcmp

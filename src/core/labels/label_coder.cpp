#include "clustcmp/core/labels/label_coder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/labels/text_index.hpp"
#include "core/labels/text_order.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t batch = 512;

/// The leading keys, which stand for texts in the dictionary. The rest are plain numbers.
std::span<const Key> dictionary_keys(std::span<const Key> keys) {
  return {keys.begin(), std::ranges::lower_bound(keys, 0)};
}

DecodedKeys decode_numbers(Buffer<Key> keys, WholeNumber offset) {
  ClusterMap clusters{Buffer<ClusterId>(keys.size()), checked_clusters(keys.size())};
  std::iota(clusters.places.begin(), clusters.places.end(), 0);
  return {Labels(std::move(keys), offset), std::move(clusters)};
}

/// The texts of one batch, each once.
class NewTexts {
 public:
  std::size_t place_of(std::string_view text) {
    std::size_t slot = std::hash<std::string_view>()(text) % ends_.size();
    while (ends_[slot] != 0 && texts_[ends_[slot] - 1] != text) slot = (slot + 1) % ends_.size();
    if (ends_[slot] == 0) texts_[size_] = text, ends_[slot] = ++size_;
    return ends_[slot] - 1;
  }
  [[nodiscard]] std::span<const std::string_view> texts() const { return std::span(texts_).first(size_); }

 private:
  std::array<std::string_view, batch> texts_;
  std::array<std::uint16_t, 8 * batch> ends_{};  // a hash table of places plus one
  std::uint16_t size_ = 0;
};

}  // namespace

/// Numbers texts in the order of their arrival. If two threads bring one at once, a number goes unused.
class LabelCoder::Dictionary {
 public:
  /// Takes up to `batch` texts.
  void number(std::span<const std::string_view> texts, std::span<TextIndex::Number> numbers) {
    index_.find(texts, numbers);
    if (std::ranges::find(numbers, TextIndex::absent) == numbers.end()) return;
    NewTexts fresh;
    std::array<std::size_t, batch> places;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (numbers[i] == TextIndex::absent) places[i] = fresh.place_of(texts[i]);
    }
    std::array<TextIndex::Number, batch> added;
    index_.insert(fresh.texts(), keep(fresh.texts()), added);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (numbers[i] == TextIndex::absent) numbers[i] = added[places[i]];
    }
  }

  [[nodiscard]] static Key key(TextIndex::Number number) { return -1 - Key{number}; }
  [[nodiscard]] std::string_view text(Key key) const { return texts_.text(static_cast<ClusterId>(-1 - key)); }

  /// For use while other threads add texts.
  void append_text(Key key, std::string& to) {
    const std::scoped_lock lock(keeping_);
    to += text(key);
  }

 private:
  /// Returns the number of the first.
  TextIndex::Number keep(std::span<const std::string_view> texts) {
    const std::scoped_lock lock(keeping_);
    const ClusterId end = checked_clusters(texts_.size() + texts.size());
    for (const std::string_view text : texts) texts_.append(text);
    return end - texts.size();
  }

  // Room to spare keeps the look-ups of a few labels from colliding.
  TextIndex index_{4096};
  std::mutex keeping_;
  Labels texts_ = Labels::of_text();
};

LabelCoder::LabelCoder(LabelType type)
    : type_(type), dictionary_(is_text(type) ? std::make_unique<Dictionary>() : nullptr) {}
LabelCoder::LabelCoder(LabelCoder&&) noexcept = default;
LabelCoder& LabelCoder::operator=(LabelCoder&&) noexcept = default;
LabelCoder::~LabelCoder() = default;

void LabelCoder::encode(std::span<const std::string_view> texts, std::span<Key> keys) {
  std::array<std::string_view, batch> others;
  std::array<std::size_t, batch> places;
  std::array<TextIndex::Number, batch> numbers;
  for (std::size_t next = 0; next < texts.size();) {
    std::size_t count = 0;
    for (; next < texts.size() && count < batch; ++next) {
      const std::string_view text = type_ == LabelType::text ? trim_spaces(texts[next]) : texts[next];
      keys[next] = plain_number(text);
      if (keys[next] == not_plain) others[count] = text, places[count++] = next;
    }
    if (count > 0) dictionary_->number(std::span(others).first(count), std::span(numbers).first(count));
    for (std::size_t i = 0; i < count; ++i) keys[places[i]] = Dictionary::key(numbers[i]);
  }
}

void LabelCoder::spell(Key key, std::string& text) const {
  if (is_text(type_) && key < 0) {
    dictionary_->append_text(key, text);
    return;
  }
  const fmt::format_int digits = type_ == LabelType::unsigned_integer
                                     ? fmt::format_int(static_cast<std::uint64_t>(key + unsigned_key_offset))
                                     : fmt::format_int(key);
  text.append(digits.data(), digits.size());
}

bool LabelCoder::all_whole_numbers(std::span<const Key> keys, const MissingWords& missing) const {
  if (type_ != LabelType::text) return !is_text(type_);
  return std::ranges::all_of(dictionary_keys(keys), [&](Key key) {
    return missing.among_numbers(dictionary_->text(key)) || parse_whole_number(dictionary_->text(key));
  });
}

DecodedKeys LabelCoder::decode(Buffer<Key> keys, bool by_value, const Execution& execution) const {
  if (type_ == LabelType::unsigned_integer) return decode_numbers(std::move(keys), unsigned_key_offset);
  if (is_text(type_) && !by_value) return decode_as_bytes(keys, execution);
  if (is_text(type_) && !dictionary_keys(keys).empty()) return decode_by_value(keys);
  return decode_numbers(std::move(keys), 0);
}

DecodedKeys LabelCoder::decode_by_value(std::span<const Key> keys) const {
  const auto first_plain = static_cast<ClusterId>(dictionary_keys(keys).size());
  Buffer<std::pair<WholeNumber, ClusterId>> spelled;
  for (ClusterId place = 0; place < first_plain; ++place) {
    if (const auto value = parse_whole_number(dictionary_->text(keys[place])))
      spelled.emplace_back(*value, place);
  }
  std::ranges::sort(spelled);

  DecodedKeys decoded{Labels(), {Buffer<ClusterId>(keys.size(), no_cluster)}};
  ClusterId& size = decoded.clusters.size;
  const auto add = [&](WholeNumber value, ClusterId place) {
    if (size == 0 || decoded.labels.number(size - 1) != value) decoded.labels.append(value), ++size;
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
  Buffer<std::string_view> texts(keys.size());
  for (ClusterId place = 0; place < keys.size(); ++place) {
    texts[place] = place < first_plain ? dictionary_->text(keys[place]) : numerals.text(place - first_plain);
  }

  DecodedKeys decoded{Labels::of_text(), {Buffer<ClusterId>(keys.size(), no_cluster)}};
  const Buffer<ClusterId> order = text_order(texts, execution);
  constexpr std::size_t ahead = 16;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + 2 * ahead < order.size()) {
      __builtin_prefetch(&texts[order[i + 2 * ahead]]);
      __builtin_prefetch(texts[order[i + ahead]].data());
    }
    const ClusterId place = order[i];
    if (texts[place].empty() && type_ == LabelType::text) continue;
    decoded.labels.append(texts[place]);
    decoded.clusters.places[place] = decoded.clusters.size++;
  }
  return decoded;
}

LabelledCounts label_counts(Matrix<Count> counts, DecodedKeys reference, DecodedKeys candidate,
                            const Execution& execution) {
  return {std::move(reference.labels), std::move(candidate.labels),
          regroup(std::move(counts), reference.clusters, candidate.clusters, execution)};
}

}  // namespace clustcmp

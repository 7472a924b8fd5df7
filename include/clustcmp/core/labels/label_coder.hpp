#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "clustcmp/core/count/counter.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/labels/text_index.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

enum class LabelType {
  signed_integer,    // the key is the label; for every number type but uint64
  unsigned_integer,  // the key is the label less 2^63, which keeps the order
  text,              // the key comes from LabelCoder::encode
  exact_text,        // the same, but a label is never trimmed, read by value or taken to be missing
};

[[nodiscard]] constexpr bool is_text(LabelType type) {
  return type == LabelType::text || type == LabelType::exact_text;
}

inline constexpr WholeNumber unsigned_key_offset = WholeNumber{1} << 63;

[[nodiscard]] constexpr Key unsigned_key(std::uint64_t label) {
  return static_cast<Key>(label - unsigned_key_offset);
}

/// The clusters that some keys stand for. Keys of missing labels go to no_cluster.
struct DecodedKeys {
  Labels labels;
  ClusterMap clusters;  // by position among the keys
};

/// Sends the keys that have no cluster to the one without a name, which is the last and is added if need be.
void keep_dropped(DecodedKeys& side);

/// Turns one side's labels into keys for counting.
class LabelEncoder {
 public:
  explicit LabelEncoder(LabelType type) : type_(type) {}
  virtual ~LabelEncoder() = default;

  [[nodiscard]] LabelType type() const { return type_; }
  /// What a number's key lacks of it.
  [[nodiscard]] WholeNumber offset() const {
    return type_ == LabelType::unsigned_integer ? unsigned_key_offset : 0;
  }

  /// Writes the key of each text, trimmed of spaces, to `keys`. A plain_number is its own key, and other
  /// texts count down from -1 as `number` says. An empty one decodes as missing.
  void encode(std::span<const std::string_view> texts, std::span<Key> keys);
  [[nodiscard]] Key key_of(std::string_view text) {
    Key key = 0;
    encode({&text, 1}, {&key, 1});
    return key;
  }
  /// False if a key holds only until the next block of items is read.
  [[nodiscard]] virtual bool keeps_keys() const { return true; }

 private:
  virtual void number(std::span<const std::string_view> texts, std::span<TextIndex::Number> numbers) = 0;

  LabelType type_;
};

/// Gives equal labels equal keys, and turns the keys that occurred back into labels. Threads may encode at
/// the same time.
class LabelCoder final : public LabelEncoder {
 public:
  explicit LabelCoder(LabelType type)
      : LabelEncoder(type), dictionary_(is_text(type) ? std::make_unique<TextIndex>() : nullptr) {}

  /// The text of a negative key.
  [[nodiscard]] std::string_view text_while_encoding(Key key) const {
    return dictionary_->text_while_inserting(-1 - key);
  }
  /// Appends the label that `key` stands for to `text`.
  void spell(Key key, std::string& text) const;
  /// The labels that `keys` stand for, as text. It waits for the other threads only once.
  [[nodiscard]] Labels spell(std::span<const Key> keys) const;

  /// True if each key stands for a whole number (3, 3.0, 3e0) or is `missing`.
  [[nodiscard]] bool all_whole_numbers(std::span<const Key> keys, const MissingWords& missing = {}) const;
  [[nodiscard]] bool any_zero_padded(std::span<const Key> keys) const;

  /// Reads ascending keys by value or as bytes. `by_value` is all_whole_numbers over the whole side,
  /// on which ranks must agree first.
  [[nodiscard]] DecodedKeys decode(Buffer<Key> keys, bool by_value, const Execution& execution) const;

 private:
  void number(std::span<const std::string_view> texts, std::span<TextIndex::Number> numbers) override {
    dictionary_->insert(texts, numbers);
  }
  [[nodiscard]] bool is_in_dictionary(Key key) const { return is_text(type()) && key < 0; }
  [[nodiscard]] std::string_view text_of(Key key) const { return dictionary_->text(-1 - key); }
  [[nodiscard]] DecodedKeys decode_by_value(std::span<const Key> keys) const;
  [[nodiscard]] DecodedKeys decode_as_bytes(std::span<const Key> keys, const Execution& execution) const;

  std::unique_ptr<TextIndex> dictionary_;
};

/// Decodes keys that may repeat, through a `decode` for distinct ones that ascend.
[[nodiscard]] DecodedKeys decode_in_any_order(std::span<const Key> keys,
                                              const std::function<DecodedKeys(Buffer<Key>)>& decode,
                                              const Execution& execution);

/// Puts counts under their labels. Items with a missing label drop out.
[[nodiscard]] LabelledCounts label_counts(Matrix<Count> counts, DecodedKeys reference, DecodedKeys candidate,
                                          const Execution& execution);

}  // namespace clustcmp

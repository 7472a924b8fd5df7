#pragma once

#include <deque>

#include "columns/text_reader.hpp"
#include "engine/join/records.hpp"
#include "engine/keyed_column.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// Keys that stand for no value. They are drawn anew for each run, above every key of text.
struct Marks {
  Key missing = 0;  // a label or id
  Key absent = 0;   // the item is not on this side

  /// Collective.
  [[nodiscard]] static Marks draw(const Ranks& ranks);
};

/// What both sides' records have in common.
struct RecordFormat {
  /// Integers are mixed into one word, which loses nothing. Any other id becomes a 128-bit hash of its text.
  bool has_integer_ids = false;
  Marks marks;

  [[nodiscard]] std::size_t id_words() const { return has_integer_ids ? 1 : 2; }
};

/// One side of a join: flat columns of one length.
struct JoinSide {
  ColumnPtr ids;
  std::vector<KeyedColumn*> labels = {};
  KeyedColumn* counts = nullptr;  // a record's last word, if any
  bool keeps_one_sided = false;   // among the matches

  [[nodiscard]] std::size_t columns() const { return labels.size() + (counts != nullptr ? 1 : 0); }
};

/// Reads ids as the first words of records, on one thread.
class IdReader {
 public:
  IdReader(const Column& ids, const RecordFormat& format);

  void read(Range rows, Word* records, std::size_t width);
  [[nodiscard]] bool met_empty_id() const { return met_empty_id_; }

 private:
  std::uint64_t size_;
  const RecordFormat& format_;
  LabelCoder coder_;
  std::optional<KeyReader> integers_;
  std::optional<TextReader> texts_;
  bool met_empty_id_ = false;
};

/// Reads a side's rows as records, on one thread.
class RecordReader {
 public:
  /// Keys of text mean nothing on another rank. So with `keeps_texts` a negative key is only for `text_of`.
  RecordReader(const JoinSide& side, const RecordFormat& format, bool keeps_texts);

  /// They last until the next call.
  [[nodiscard]] std::span<const Word> read(Range rows);
  [[nodiscard]] std::string_view text_of(std::size_t column, Key key) const {
    return kept_[column].texts.text(-1 - key);
  }
  [[nodiscard]] bool met_empty_id() const { return ids_.met_empty_id(); }

 private:
  struct KeptTexts final : LabelEncoder {
    using LabelEncoder::LabelEncoder;
    void number(std::span<const std::string_view> fresh, std::span<TextIndex::Number> numbers) override;
    [[nodiscard]] bool keeps_keys() const override { return false; }

    Labels texts = Labels::of_text();
  };

  const JoinSide& side_;
  const RecordFormat& format_;
  IdReader ids_;
  std::deque<KeptTexts> kept_;
  std::vector<KeyedColumn::Reader> labels_;
  std::optional<CountReader> counts_;
  std::vector<std::uint32_t> unlabelled_;
  Buffer<Word> records_;
};

}  // namespace clustcmp

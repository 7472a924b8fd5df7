#include "io/text/text_column.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <cstring>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/csv_text.hpp"
#include "io/excerpt.hpp"

namespace clustcmp {
namespace {

/// plain_number for a raw cell of up to eight digits, all at once. Longer ones give not_plain.
Key short_number(std::string_view raw) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  const std::size_t length = raw.size() - (raw.ends_with('\r') ? 1 : 0);
  if (length - 1 >= 8) return not_plain;
  std::uint64_t word = 0;
  std::memcpy(&word, raw.data(), sizeof word);
  word = le64toh(word) ^ ('0' * each_byte);
  const bool leading_zero = ((word & 0xff) == 0) & (length > 1);
  word <<= 8 * (8 - length);
  if (((word | (word + (0x80 - 10) * each_byte)) & (0x80 * each_byte)) != 0 || leading_zero) return not_plain;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return static_cast<Key>((word * 10000 + (word >> 32)) & 0xffffffff);
}

/// True if the labels are in quotes, so that a bare NA is none of them.
bool quotes_labels(const TextTable& table, std::size_t column) {
  std::size_t quoted = 0;
  std::size_t bare = 0;
  const auto tally = [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t /*row*/) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::string_view text = cells.text(row, column);
      if (!text.empty()) cells.is_quoted(row, column) ? ++quoted : bare += text != "NA" ? 1 : 0;
    }
  };
  table.read_sample(tally);
  if (quoted + bare == 0) table.read(0, table.rows(), tally);
  return quoted > 0 && bare == 0;
}

class TableColumn : public LabelColumn {
 public:
  TableColumn(std::shared_ptr<const TextTable> table, std::size_t column)
      : table_(std::move(table)), column_(column) {}

  [[nodiscard]] std::string description() const override { return table_->description(column_); }
  [[nodiscard]] Shape shape() const override { return {table_->rows()}; }
  [[nodiscard]] std::uint64_t next_border(std::uint64_t item) const override {
    return table_->next_block_start(item);
  }

 protected:
  std::shared_ptr<const TextTable> table_;
  std::size_t column_;
};

class TextLabels final : public TableColumn {
 public:
  TextLabels(std::shared_ptr<const TextTable> table, std::size_t column, bool is_saved_table)
      : TableColumn(std::move(table), column),
        unmarks_(is_saved_table),
        bare_na_is_missing_(quotes_labels(*table_, column)) {
    // Text labels that would all read as numbers are saved with a mark on each.
    if (!is_saved_table) return;
    const auto look_for_mark = [&](const Cells& cells, std::size_t row, std::size_t /*end*/,
                                   std::uint64_t /*row*/) {
      if (cells.text(row, column).starts_with('\'')) type_ = LabelType::exact_text;
    };
    for (const TextTable::Top& top : table_->tops()) {
      if (const std::uint64_t row = table_->first_row(top); row < table_->rows())
        table_->read(row, 1, look_for_mark);
    }
  }

  [[nodiscard]] LabelType type() const override { return type_; }
  [[nodiscard]] std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override {
    return std::make_unique<Reader>(*this, coder);
  }

 private:
  class Reader final : public LabelReader {
   public:
    Reader(const TextLabels& labels, LabelCoder& coder) : labels_(labels), coder_(coder) {}

    LabelRun read(std::uint64_t first, std::size_t count) override {
      keys_.resize(count);
      missing_.clear();
      labels_.table_->read(first, count,
                           [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t row) {
                             const std::size_t place = row - first;
                             if (!read_numbers(cells, begin, end, &keys_[place]))
                               read_texts(cells, begin, end, place);
                           });
      return {std::span<const Key>(keys_), missing_};
    }

   private:
    bool read_numbers(const Cells& cells, std::size_t begin, std::size_t end, Key* __restrict keys) const {
      const std::size_t column = labels_.column_;
      for (std::size_t row = begin; row < end; ++row) {
        if ((*keys++ = short_number(cells.raw(row, column))) == not_plain) return false;
      }
      return true;
    }

    void read_texts(const Cells& cells, std::size_t begin, std::size_t end, std::size_t place) {
      const std::size_t column = labels_.column_;
      texts_.resize(end - begin);
      for (std::size_t row = begin; row < end; ++row) {
        const std::string_view text = cells.text(row, column);
        if (text.empty() || (labels_.bare_na_is_missing_ && text == "NA" && !cells.is_quoted(row, column))) {
          missing_.push_back(place + row - begin);
        }
        texts_[row - begin] = labels_.unmarks_ ? without_text_mark(cells.untrimmed_text(row, column)) : text;
      }
      coder_.encode(texts_, std::span(keys_).subspan(place, texts_.size()));
    }

    const TextLabels& labels_;
    LabelCoder& coder_;
    Buffer<Key> keys_;
    std::vector<std::uint32_t> missing_;
    std::vector<std::string_view> texts_;
  };

  LabelType type_ = LabelType::text;
  bool unmarks_;
  bool bare_na_is_missing_;
};

class TextCounts final : public TableColumn {
 public:
  using TableColumn::TableColumn;

  [[nodiscard]] LabelType type() const override { return LabelType::signed_integer; }
  [[nodiscard]] std::unique_ptr<LabelReader> reader(LabelCoder& /*coder*/) const override {
    return std::make_unique<Reader>(*this);
  }

 private:
  class Reader final : public LabelReader {
   public:
    explicit Reader(const TextCounts& counts) : counts_(counts) {}

    LabelRun read(std::uint64_t first, std::size_t count) override {
      keys_.clear();
      counts_.table_->read(
          first, count, [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t /*row*/) {
            for (std::size_t row = begin; row < end; ++row) {
              const Key key = short_number(cells.raw(row, counts_.column_));
              keys_.push_back(key != not_plain
                                  ? key
                                  : counts_.parse(cells.text(row, counts_.column_), first + keys_.size()));
            }
          });
      return {std::span<const Key>(keys_)};
    }

   private:
    const TextCounts& counts_;
    Buffer<Key> keys_;
  };

  [[nodiscard]] Key parse(std::string_view text, std::uint64_t row) const {
    const auto value = parse_whole_number(text);
    // Where semicolons separate the fields, 1.000 is how a thousand is written.
    const bool may_be_grouped =
        table_->layout().dialect.separator == ';' && text.size() > 4 && text[text.size() - 4] == '.';
    if (value && *value >= 0 && *value <= INT64_MAX && !may_be_grouped) return static_cast<Key>(*value);
    throw Error(
        fmt::format("{}, row {}: the count {} is not a whole number from 0 to 2^63 - 1 in plain digits",
                    description(), row + 1, excerpt(text)));
  }
};

}  // namespace

std::unique_ptr<LabelColumn> text_labels(std::shared_ptr<const TextTable> table, std::size_t column,
                                         bool is_saved_table) {
  return std::make_unique<TextLabels>(std::move(table), column, is_saved_table);
}

std::unique_ptr<LabelColumn> text_counts(std::shared_ptr<const TextTable> table, std::size_t column) {
  return std::make_unique<TextCounts>(std::move(table), column);
}

}  // namespace clustcmp

#include "formats/text/text_column.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "clustcmp/core/labels/csv_text.hpp"
#include "columns/excerpt.hpp"
#include "columns/text_reader.hpp"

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

/// False unless every cell is a short_number. Inlined, the loop would lose its registers to the caller.
[[gnu::noinline]] bool read_short_numbers(const Cells& cells, std::size_t column, Range rows,
                                          std::int32_t* __restrict numbers) {
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    const Key number = short_number(cells.raw(row, column));
    if (number == not_plain) return false;
    *numbers++ = static_cast<std::int32_t>(number);
  }
  return true;
}

/// One thread's way to make pieces of a column's cells, within one block at a time.
class CellDecoder {
 public:
  CellDecoder(std::size_t column, const CellRules& rules, Separator separator)
      : column_(column),
        rules_(rules),
        has_decimal_commas_(separator == ';'),
        tries_numbers_(
            rules.use == ReadAs::counts ||
            (rules.use == ReadAs::labels && !(rules.missing != nullptr && rules.missing->has_number()))) {}

  [[nodiscard]] Piece decode(const Cells& cells, Range rows) {
    short_numbers_.resize(rows.size());
    if (tries_numbers_ && read_short_numbers(cells, column_, rows, short_numbers_.data()))
      return {std::span<const std::int32_t>(short_numbers_)};
    texts_.resize(rows.size());
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      texts_[row - rows.begin] =
          rules_.is_saved ? without_text_mark(cells.untrimmed_text(row, column_)) : cells.text(row, column_);
    }
    if (rules_.use == ReadAs::counts) return parse_all(numbers_, &CellDecoder::parse_count);
    if (rules_.use == ReadAs::reals) return parse_all(reals_, &CellDecoder::parse_real);
    missing_.clear();
    for (std::uint32_t place = 0; rules_.use == ReadAs::labels && place < texts_.size(); ++place) {
      const bool is_missing_word = rules_.missing != nullptr && rules_.missing->among_words(texts_[place]) &&
                                   !cells.is_quoted(rows.begin + place, column_);
      if (texts_[place].empty() || is_missing_word) missing_.push_back(place);
    }
    return {Texts(texts_), missing_};
  }

 private:
  template <class Number>
  Piece parse_all(Buffer<Number>& numbers, Number (CellDecoder::*parse)(std::size_t) const) const {
    numbers.resize(texts_.size());
    for (std::size_t place = 0; place < texts_.size(); ++place) numbers[place] = (this->*parse)(place);
    return {std::span<const Number>(numbers)};
  }

  [[nodiscard]] Key parse_count(std::size_t place) const {
    const std::string_view text = texts_[place];
    const auto value = parse_whole_number(text);
    // Beside decimal commas, 1.000 is how a thousand is written.
    const bool may_be_grouped = has_decimal_commas_ && text.size() > 4 && text[text.size() - 4] == '.';
    if (value && *value >= 0 && *value <= INT64_MAX && !may_be_grouped) return static_cast<Key>(*value);
    throw BadValue{
        place, "the count " + excerpt(text) + " is not a whole number from 0 to 2^63 - 1 in plain digits"};
  }

  [[nodiscard]] double parse_real(std::size_t place) const {
    const std::string_view text = texts_[place];
    if (is_missing_word(text)) return NAN;
    const std::optional<double> value = parse_number(text);
    if (value && (has_decimal_commas_ || text.find(',') == std::string_view::npos)) return *value;
    throw BadValue{place,
                   excerpt(text) + " is not a number; correct it, or choose the features as FILE:GLOB"};
  }

  std::size_t column_;
  CellRules rules_;
  bool has_decimal_commas_;  // as spreadsheets write them that put semicolons between columns
  bool tries_numbers_;
  Buffer<std::int32_t> short_numbers_;
  Buffer<Key> numbers_;
  Buffer<double> reals_;
  std::vector<std::string_view> texts_;
  std::vector<std::uint32_t> missing_;
};

LabelType type_under(const CellRules& rules) {
  if (rules.use == ReadAs::counts || rules.use == ReadAs::reals) return LabelType::signed_integer;
  return rules.is_verbatim ? LabelType::exact_text : LabelType::text;
}

class TextColumn final : public Column {
 public:
  TextColumn(std::shared_ptr<const TextRows> rows, std::size_t column, std::string description,
             const CellRules& rules)
      : Column(std::move(description), {rows->size()}, type_under(rules)),
        rows_(std::move(rows)),
        decoder_(column, rules, rows_->table->index().layout.dialect.separator) {}

  std::uint64_t next_border(std::uint64_t item) const override {
    return *std::ranges::lower_bound(rows_->starts, std::min(item, size()));
  }

  std::uint64_t grain() const override { return rows_->grain; }

  std::vector<Shape> file_shapes() const override {
    std::vector shapes(rows_->table->files().size(), Shape{0});
    const std::vector<TextBlock>& blocks = rows_->table->index().blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block)
      shapes[blocks[block].file][0] += rows_->starts[block + 1] - rows_->starts[block];
    return shapes;
  }

  std::optional<Range> held_items() const override {
    const std::optional<Range>& blocks = rows_->table->index().held_blocks;
    return blocks ? std::optional(Range{rows_->starts[blocks->begin], rows_->starts[blocks->end]})
                  : std::nullopt;
  }

  /// Only blocks that hold the bytes are split. A quote may be doubled there.
  bool may_hold(std::string_view text, Range items, const Execution& execution) const override {
    constexpr std::size_t blocks_per_task = 64;
    const TextTable& table = *rows_->table;
    std::atomic<bool> found = false;
    if (items.size() == 0) return false;
    const std::size_t first = rows_->block_of(items.begin);
    execution.for_ranges(
        rows_->block_of(items.end - 1) + 1 - first, blocks_per_task, [&](std::size_t begin, std::size_t end) {
          TextReader reader(*this);
          const auto cache = table.cache();
          for (std::size_t block = first + begin; block < first + end && !found; ++block) {
            const TextBlock& place = table.index().blocks[block];
            const std::string bytes = cache->file(place.file).read(place.begin, place.end - place.begin);
            if (bytes.find(text.substr(0, text.find('"'))) == std::string::npos) continue;
            reader.read({rows_->starts[block], rows_->starts[block + 1]},
                        [&](std::uint64_t /*row*/, Texts texts) {
                          if (std::ranges::count(texts, text) > 0) found = true;
                        });
          }
        });
    return found;
  }

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, cache = rows_->table->cache(), decoder = decoder_](
                           const Box& box, const ColumnReader::Visit& visit) mutable {
      const std::vector<std::uint64_t>& starts = rows_->starts;
      const std::uint64_t end = box.item(0) + box.size();
      for (std::uint64_t row = box.item(0); row < end;) {
        const std::size_t block = rows_->block_of(row);
        const Cells& cells = cache->cells(block, cache.use_count() == 1);
        // Counted from the block's end, as a header may be left out at its start.
        const std::uint64_t begin = cells.rows() - (starts[block + 1] - row);
        const std::uint64_t count = std::min(end, starts[block + 1]) - row;
        try {
          visit(decoder.decode(cells, {begin, begin + count}));
        } catch (const BadValue& bad) {
          throw Error(fmt::format("{}, row {}: {}", description(), row + bad.place + 1, bad.problem));
        }
        row += count;
      }
    });
  }

 private:
  std::shared_ptr<const TextRows> rows_;
  CellDecoder decoder_;
};

}  // namespace

TextRows::TextRows(std::shared_ptr<const TextTable> text, bool has_header) : table(std::move(text)) {
  const auto& [layout, blocks, tops, held_blocks] = table->index();
  std::vector<bool> is_headed(blocks.size());
  for (const TableIndex::Top& top : tops)
    is_headed[top.block] = has_header && top.cells == tops.front().cells;
  std::uint64_t bytes = 0;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    starts.push_back(starts.back() + blocks[block].rows - (is_headed[block] ? 1 : 0));
    bytes += blocks[block].end - blocks[block].begin;
  }
  const std::uint64_t row_bytes = bytes / (size() + 1) + 1;
  grain = std::min(block_items, TextTable::Cache::capacity / 2 * text_block_bytes / row_bytes + 1);
}

ColumnPtr text_column(std::shared_ptr<const TextRows> rows, std::size_t column, std::string description,
                      const CellRules& rules) {
  return std::make_shared<TextColumn>(std::move(rows), column, std::move(description), rules);
}

}  // namespace clustcmp

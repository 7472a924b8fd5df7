#include <arrow/util/bit_util.h>
#include <arrow/util/decimal.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <span>
#include <utility>

#include "formats/arrow/module/chunk_pages.hpp"
#include "formats/arrow/module/parquet_values.hpp"

// Parquet, through the library's readers of single columns. Its reader of Arrow arrays cannot start within a
// row group, and copies a dictionary into every batch.

namespace clustcmp::arrow_files {
namespace {

template <class Physical>
class ParquetReader final : public ReaderBase {
 public:
  ParquetReader(const TableBase& table, const parquet::FileMetaData& footer, int column)
      : table_(table),
        footer_(footer),
        column_(column),
        descriptor_(*footer.schema()->Column(column)),
        type_(array_type(descriptor_)),
        file_(table.file()) {}

 private:
  using Value = typename Physical::c_type;

  ArrayPtr rows(std::int64_t first, std::int64_t most) override {
    validity_.reset();
    if constexpr (std::is_arithmetic_v<Value>) {
      // Numbers are counted quickest in whole blocks, so these run on over pages and row groups.
      auto* const values = values_.hold<Value>(most);
      for (std::int64_t done = 0; done < most;) {
        const std::int64_t count = std::min(most - done, seek(first + done));
        read_values(values + done, {done, count, most});
        done += count;
      }
      return array_of(type_, most, {validity_, values_.buffer()});
    } else {
      const std::int64_t count = std::min(most, seek(first));  // the values point into their page
      if constexpr (std::same_as<Value, parquet::ByteArray>) {
        if (pages_->page_is_coded() && !is_decimal(type_->id())) return read_codes(count);
      }
      auto* const values = values_.hold<Value>(count);
      read_values(values, {0, count, count});
      return converted({values, values + count});
    }
  }

  /// Goes to a row, and returns the rows from there to the end of its page.
  std::int64_t seek(std::int64_t row) {
    if (!reader_ || row < row_ || row >= table_.group_start(group_ + 1)) open_group(table_.group_of(row));
    if (row >= pages_->page_end()) {
      skip_to(pages_->page_end());
      pages_->want(row);
      if (!reader_->HasNext()) throw_short();
      row_ = pages_->page_begin();
    }
    skip_to(row);
    return pages_->page_end() - row;
  }

  void skip_to(std::int64_t row) {
    if (row > row_ && reader_->Skip(row - row_) != row - row_) throw_short();
    row_ = row;
  }

  void open_group(int group) {
    reader_.reset();
    dictionary_.reset();
    group_ = group;
    row_ = table_.group_start(group);
    auto pages = std::make_unique<ChunkPages>(file_, footer_, group, column_, row_, page_bytes_);
    pages_ = pages.get();
    reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(
        parquet::ColumnReader::Make(&descriptor_, std::move(pages)));
  }

  /// Where the rows of one page go in an array.
  struct Part {
    std::int64_t offset, count, array_length;
  };

  /// `read(levels, &found)` gives the values that are not null, and this moves them to their places.
  template <class T, class Read>
  void read_spaced(T* values, Part part, Read read) {
    auto* const levels = pages_->page_may_have_nulls() ? levels_.hold<std::int16_t>(part.count) : nullptr;
    std::int64_t found = 0;
    if (read(levels, &found) != part.count) throw_short();
    row_ += part.count;
    if (found == part.count) return;
    if (levels == nullptr || std::count(levels, levels + part.count, 1) != found) throw_short();
    if (!validity_) {
      validity_ = checked(arrow::AllocateBitmap(part.array_length));
      std::fill_n(validity_->mutable_data(), validity_->size(), UINT8_MAX);
    }
    std::uint8_t* const valid = validity_->mutable_data();
    for (std::int64_t place = part.count; place-- > 0;) {
      values[place] = levels[place] == 1 ? values[--found] : T();
      if (levels[place] != 1) arrow::bit_util::ClearBit(valid, part.offset + place);
    }
  }

  void read_values(Value* values, Part part) {
    read_spaced(values, part, [&](std::int16_t* levels, std::int64_t* found) {
      return reader_->ReadBatch(part.count, levels, nullptr, values, found);
    });
  }

  ArrayPtr read_codes(std::int64_t count) {
    auto* const codes = values_.hold<std::int32_t>(count);
    const parquet::ByteArray* names = nullptr;
    std::int32_t name_count = 0;
    read_spaced(codes, {0, count, count}, [&](std::int16_t* levels, std::int64_t* found) {
      return reader_->ReadBatchWithDictionary(count, levels, nullptr, codes, found, &names, &name_count);
    });
    if (!dictionary_) {
      Scratch views;
      Scratch copies;
      dictionary_ = binary_array({names, names + name_count}, nullptr, views, copies);
    }
    // As unsigned numbers, damaged codes are all beyond the dictionary.
    const ArrayPtr indices = array_of(arrow::uint32(), count, {validity_, values_.buffer()});
    return std::make_shared<arrow::DictionaryArray>(arrow::dictionary(arrow::uint32(), type_), indices,
                                                    dictionary_);
  }

  /// Empty for a null.
  [[nodiscard]] std::span<const std::uint8_t> bytes_of(const Value& value) const {
    if constexpr (std::same_as<Value, parquet::ByteArray>) {
      return {value.ptr, value.len};
    } else {
      return {value.ptr, value.ptr == nullptr ? 0 : static_cast<std::size_t>(descriptor_.type_length())};
    }
  }

  ArrayPtr converted(std::span<const Value> values) {
    const std::int64_t count = std::ssize(values);
    if constexpr (std::same_as<Value, parquet::Int96>) {
      std::ranges::transform(values, bytes_.hold<std::int64_t>(count), parquet::Int96GetNanoSeconds);
    } else if (is_decimal(type_->id())) {
      std::ranges::transform(values, bytes_.hold<arrow::Decimal256>(count), [&](const Value& value) {
        const auto bytes = bytes_of(value);
        return bytes.empty() ? arrow::Decimal256()
                             : checked(arrow::Decimal256::FromBigEndian(bytes.data(), bytes.size()));
      });
    } else if constexpr (std::same_as<Value, parquet::ByteArray>) {
      return binary_array(values, validity_, views_, bytes_);
    } else {
      const std::int64_t width = descriptor_.type_length();
      auto* const out = bytes_.hold<std::uint8_t>(count * width);
      for (std::int64_t place = 0; place < count; ++place)
        std::ranges::copy(bytes_of(values[place]), out + place * width);
    }
    return array_of(type_, count, {validity_, bytes_.buffer()});
  }

  [[noreturn]] static void throw_short() {
    throw std::runtime_error("it is damaged: a column has fewer values than it should");
  }

  const TableBase& table_;
  const parquet::FileMetaData& footer_;
  int column_;
  const parquet::ColumnDescriptor& descriptor_;
  TypePtr type_;
  File file_;
  std::vector<std::uint8_t> page_bytes_;

  int group_ = 0;
  std::int64_t row_ = 0;  // the next that the reader gives
  std::shared_ptr<parquet::TypedColumnReader<Physical>> reader_;
  ChunkPages* pages_ = nullptr;  // the reader's
  ArrayPtr dictionary_;

  Scratch values_, levels_, views_, bytes_;
  std::shared_ptr<arrow::Buffer> validity_;  // null until a value is
};

class ParquetFile final : public TableBase {
 public:
  explicit ParquetFile(OpenDescriptor open) : TableBase(std::move(open)) {
    const File source = file();
    // No list or string is longer than the footer that holds it, so no more room is taken for one.
    const auto size =
        static_cast<std::int32_t>(std::max<std::int64_t>(checked_footer_size(source, "PAR1"), 1));
    parquet::ReaderProperties properties;
    properties.set_thrift_string_size_limit(size);
    properties.set_thrift_container_size_limit(std::min(size, properties.thrift_container_size_limit()));
    footer_ = parquet::ParquetFileReader::Open(source, properties)->metadata();
    for (int group = 0; group < footer_->num_row_groups(); ++group)
      add_group(footer_->RowGroup(group)->num_rows());
    if (group_start(footer_->num_row_groups()) != footer_->num_rows())
      throw std::runtime_error("it is damaged: its row groups do not add up to its rows");
  }

  TableSummary summary() const override {
    // Starting within a row group costs its dictionary and part of a page, which these many rows outweigh.
    constexpr std::int64_t rows_per_start = 1 << 19;
    std::shared_ptr<arrow::Schema> schema;
    check(parquet::arrow::FromParquetSchema(footer_->schema(), parquet::ArrowReaderProperties(),
                                            footer_->key_value_metadata(), &schema));
    return summary_of(*schema, rows_per_start);
  }

  std::unique_ptr<ArrayReader> reader(int field) const override {
    const parquet::SchemaDescriptor& schema = *footer_->schema();
    const int column = schema.ColumnIndex(*schema.group_node()->field(field));
    if (column < 0) throw std::runtime_error("the column is nested");
    const auto reader_of = [&]<class Physical>(Physical) -> std::unique_ptr<ArrayReader> {
      return std::make_unique<ParquetReader<Physical>>(*this, *footer_, column);
    };
    switch (schema.Column(column)->physical_type()) {
      case parquet::Type::BOOLEAN:
        return reader_of(parquet::BooleanType());
      case parquet::Type::INT32:
        return reader_of(parquet::Int32Type());
      case parquet::Type::INT64:
        return reader_of(parquet::Int64Type());
      case parquet::Type::INT96:
        return reader_of(parquet::Int96Type());
      case parquet::Type::FLOAT:
        return reader_of(parquet::FloatType());
      case parquet::Type::DOUBLE:
        return reader_of(parquet::DoubleType());
      case parquet::Type::BYTE_ARRAY:
        return reader_of(parquet::ByteArrayType());
      case parquet::Type::FIXED_LEN_BYTE_ARRAY:
        return reader_of(parquet::FLBAType());
      default:
        throw std::runtime_error("it is damaged: a column has no known type");
    }
  }

 private:
  std::shared_ptr<parquet::FileMetaData> footer_;
};

}  // namespace

std::shared_ptr<const TableFile> open_parquet(OpenDescriptor open) {
  return std::make_shared<ParquetFile>(std::move(open));
}

}  // namespace clustcmp::arrow_files

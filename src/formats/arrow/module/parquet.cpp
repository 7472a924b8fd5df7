#include <arrow/extension/uuid.h>
#include <arrow/util/binary_view_util.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/decimal.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <span>
#include <utility>

#include "formats/arrow/module/chunk_pages.hpp"

// Parquet, through the library's readers of single columns. Its reader of Arrow arrays cannot start within a
// row group, and copies a dictionary into every batch.

namespace clustcmp::arrow_files {
namespace {

using TypePtr = std::shared_ptr<arrow::DataType>;

/// Gives a column's values the meaning of its logical type, where that is not their physical one.
TypePtr array_type(const parquet::ColumnDescriptor& column) {
  const parquet::LogicalType& logical = *column.logical_type();
  const bool is_unsigned =
      logical.is_int() && !static_cast<const parquet::IntLogicalType&>(logical).is_signed();
  const auto decimal = [&](arrow::Type::type width) {
    return checked(arrow::DecimalType::Make(width, column.type_precision(), column.type_scale()));
  };
  switch (column.physical_type()) {
    case parquet::Type::BOOLEAN:
      return arrow::uint8();
    case parquet::Type::INT32:
      if (logical.is_decimal()) return decimal(arrow::Type::DECIMAL32);
      if (logical.is_date()) return arrow::date32();
      return is_unsigned ? arrow::uint32() : arrow::int32();
    case parquet::Type::INT64:
      if (logical.is_decimal()) return decimal(arrow::Type::DECIMAL64);
      return is_unsigned ? arrow::uint64() : arrow::int64();
    case parquet::Type::INT96:
      return arrow::int64();
    case parquet::Type::FLOAT:
      return arrow::float32();
    case parquet::Type::DOUBLE:
      return arrow::float64();
    default:
      if (logical.is_decimal()) return decimal(arrow::Type::DECIMAL256);
      if (column.physical_type() == parquet::Type::BYTE_ARRAY) return arrow::binary_view();
      if (logical.is_float16()) return arrow::float16();
      return logical.is_UUID() ? arrow::extension::uuid() : arrow::fixed_size_binary(column.type_length());
  }
}

ArrayPtr array_of(const TypePtr& type, std::int64_t length, arrow::BufferVector buffers) {
  return arrow::MakeArray(arrow::ArrayData::Make(type, length, std::move(buffers)));
}

/// Room that lasts from one read to the next.
class Scratch {
 public:
  template <class T>
  T* hold(std::int64_t count) {
    check(buffer_->Resize(count * std::int64_t{sizeof(T)}, false));
    return buffer_->mutable_data_as<T>();
  }
  [[nodiscard]] std::shared_ptr<arrow::Buffer> buffer() const { return buffer_; }

 private:
  std::shared_ptr<arrow::ResizableBuffer> buffer_ = checked(arrow::AllocateResizableBuffer(0));
};

/// The values stay where the library decoded them, unless they are too far apart and have to go to `copies`.
ArrayPtr binary_array(std::span<const parquet::ByteArray> values, std::shared_ptr<arrow::Buffer> validity,
                      Scratch& views, Scratch& copies) {
  const std::uint8_t* begin = nullptr;
  const std::uint8_t* end = nullptr;
  std::int64_t bytes = 0;
  for (const parquet::ByteArray& value : values) {
    if (value.len == 0) continue;
    begin = begin == nullptr ? value.ptr : std::min(begin, value.ptr, std::less());
    end = std::max(end, value.ptr + value.len, std::less());
    bytes += value.len;
  }
  if (bytes > INT32_MAX) throw std::runtime_error("a page holds more than 2 GiB of text");
  std::uint8_t* copy = end - begin > INT32_MAX ? copies.hold<std::uint8_t>(bytes) : nullptr;
  const auto data = copy != nullptr ? copies.buffer() : std::make_shared<arrow::Buffer>(begin, end - begin);
  std::ranges::transform(values, views.hold<arrow::BinaryViewType::c_type>(std::ssize(values)),
                         [&, base = data->data()](const parquet::ByteArray& value) {
                           if (value.len == 0) return arrow::BinaryViewType::c_type{};
                           const std::uint8_t* text =
                               copy == nullptr ? value.ptr
                                               : std::exchange(copy, std::copy_n(value.ptr, value.len, copy));
                           return arrow::util::ToBinaryView(text, static_cast<std::int32_t>(value.len), 0,
                                                            static_cast<std::int32_t>(text - base));
                         });
  return array_of(arrow::binary_view(), std::ssize(values), {std::move(validity), views.buffer(), data});
}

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

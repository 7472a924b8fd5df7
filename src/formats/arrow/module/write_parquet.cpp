#include <arrow/util/key_value_metadata.h>
#include <arrow/util/utf8.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "formats/arrow/module/table_base.hpp"

namespace clustcmp::arrow_files {
namespace {

parquet::schema::NodePtr node_of(const SheetColumn& column) {
  const auto node = [&](const std::shared_ptr<const parquet::LogicalType>& meaning,
                        parquet::Type::type type) {
    return parquet::schema::PrimitiveNode::Make(column.name, parquet::Repetition::OPTIONAL, meaning, type);
  };
  if (column.type == SheetColumn::Type::text)
    return node(parquet::LogicalType::String(), parquet::Type::BYTE_ARRAY);
  if (column.type == SheetColumn::Type::real)
    return node(parquet::LogicalType::None(), parquet::Type::DOUBLE);
  return node(parquet::LogicalType::Int(64, column.type == SheetColumn::Type::integer), parquet::Type::INT64);
}

template <class Physical>
void write_values(const SheetColumn& column, parquet::ColumnWriter& writer) {
  using Value = typename Physical::c_type;
  std::vector<Value> values;
  for (std::size_t row = 0; row < column.words.size(); ++row) {
    if (column.is_filled[row] == 0) continue;
    if constexpr (std::is_arithmetic_v<Value>) {
      values.push_back(std::bit_cast<Value>(column.words[row]));
    } else if (const parquet::ByteArray& text = values.emplace_back(column.text(row));
               !arrow::util::ValidateUTF8(text.ptr, text.len)) {
      throw std::runtime_error("Parquet's text must be UTF-8, and some in the column " + column.name +
                               " is not; write a .csv");
    }
  }
  const std::vector<std::int16_t> levels(column.is_filled.begin(), column.is_filled.end());
  static_cast<parquet::TypedColumnWriter<Physical>&>(writer).WriteBatch(std::ssize(levels), levels.data(),
                                                                        nullptr, values.data());
}

}  // namespace

void clustcmp_write_parquet(const std::string& path, const Sheet& sheet, bool is_verbatim) {
  constexpr std::int64_t group_rows = 1 << 19;
  arrow::util::InitializeUTF8();
  const auto file = checked(arrow::io::FileOutputStream::Open(path));
  std::unique_ptr<parquet::ParquetFileWriter> writer;
  parquet::RowGroupWriter* group = nullptr;
  sheet([&](const SheetBatch& batch) {
    if (!writer) {
      parquet::schema::NodeVector fields(batch.size());
      std::ranges::transform(batch, fields.begin(), node_of);
      writer = parquet::ParquetFileWriter::Open(
          file,
          std::static_pointer_cast<parquet::schema::GroupNode>(
              parquet::schema::GroupNode::Make("schema", parquet::Repetition::REQUIRED, fields)),
          parquet::WriterProperties::Builder()
              .compression(parquet::Compression::SNAPPY)
              ->enable_page_checksum()
              ->build(),
          is_verbatim ? arrow::key_value_metadata({std::string(verbatim_key)}, {"1"}) : nullptr);
    }
    if (group == nullptr || group->num_rows() >= group_rows) group = writer->AppendBufferedRowGroup();
    for (int place = 0; const SheetColumn& column : batch) {
      const auto write = column.type == SheetColumn::Type::text   ? write_values<parquet::ByteArrayType>
                         : column.type == SheetColumn::Type::real ? write_values<parquet::DoubleType>
                                                                  : write_values<parquet::Int64Type>;
      write(column, *group->column(place++));
    }
  });
  writer->Close();
  check(file->Close());
}

}  // namespace clustcmp::arrow_files

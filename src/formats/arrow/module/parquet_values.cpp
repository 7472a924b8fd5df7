#include "formats/arrow/module/parquet_values.hpp"

#include <arrow/extension/uuid.h>
#include <arrow/util/binary_view_util.h>

#include <utility>

namespace clustcmp::arrow_files {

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

}  // namespace clustcmp::arrow_files

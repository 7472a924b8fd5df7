#pragma once

#include <parquet/schema.h>

#include <span>

#include "formats/arrow/module/table_base.hpp"

// Parquet's decoded values as Arrow arrays.

namespace clustcmp::arrow_files {

using TypePtr = std::shared_ptr<arrow::DataType>;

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

/// Gives a column's values the meaning of its logical type, where that is not their physical one.
[[nodiscard]] TypePtr array_type(const parquet::ColumnDescriptor& column);

[[nodiscard]] ArrayPtr array_of(const TypePtr& type, std::int64_t length, arrow::BufferVector buffers);

/// The values stay where the library decoded them, unless they are too far apart and have to go to `copies`.
[[nodiscard]] ArrayPtr binary_array(std::span<const parquet::ByteArray> values,
                                    std::shared_ptr<arrow::Buffer> validity, Scratch& views, Scratch& copies);

}  // namespace clustcmp::arrow_files

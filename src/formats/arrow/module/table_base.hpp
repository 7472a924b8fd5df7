#pragma once

#include <arrow/array.h>
#include <arrow/io/file.h>
#include <arrow/result.h>

#include <mutex>
#include <stdexcept>

#include "formats/arrow/library.hpp"

// What Parquet and Arrow IPC have in common.

namespace clustcmp::arrow_files {

using File = std::shared_ptr<arrow::io::RandomAccessFile>;
using ArrayPtr = std::shared_ptr<arrow::Array>;

inline void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return result.MoveValueUnsafe();
}

/// Throws unless the file has all of the bytes.
[[nodiscard]] std::shared_ptr<arrow::Buffer> bytes_at(const File& file, std::int64_t offset,
                                                      std::int64_t count);

/// The size of the footer that the file ends with, before that size and `magic`. Throws if it is too large.
std::int64_t checked_footer_size(const File& file, std::string_view magic);

class TableBase : public TableFile {
 public:
  explicit TableBase(OpenDescriptor open) : open_(std::move(open)) {}

  /// Its users share one descriptor, which closes with the last of them.
  [[nodiscard]] File file() const;
  /// The row group or batch that holds a row.
  [[nodiscard]] int group_of(std::int64_t row) const;
  /// One past the last group's is the number of rows.
  [[nodiscard]] std::int64_t group_start(int group) const { return starts_[group]; }

 protected:
  /// Throws if the rows pass the limit.
  void add_group(std::int64_t rows);
  /// A group has a border at its start, and every `stride` rows from there.
  [[nodiscard]] TableSummary summary_of(const arrow::Schema& schema, std::int64_t stride = INT64_MAX) const;

 private:
  OpenDescriptor open_;
  std::vector<std::int64_t> starts_{0};
  mutable std::mutex mutex_;
  mutable std::weak_ptr<arrow::io::RandomAccessFile> file_;
};

class ReaderBase : public ArrayReader {
 public:
  bool read(std::int64_t first, std::int64_t most, ArrowSchema& schema, ArrowArray& array) final;

 protected:
  [[nodiscard]] virtual ArrayPtr rows(std::int64_t first, std::int64_t most) = 0;

 private:
  std::shared_ptr<arrow::ArrayData> dictionary_;  // the last one exported
};

[[nodiscard]] std::shared_ptr<const TableFile> open_parquet(OpenDescriptor open);
[[nodiscard]] std::shared_ptr<const TableFile> open_ipc_file(OpenDescriptor open);
[[nodiscard]] std::shared_ptr<const TableFile> open_ipc_stream(OpenDescriptor open);

}  // namespace clustcmp::arrow_files

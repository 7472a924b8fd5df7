#include "formats/arrow/module/table_base.hpp"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/ubsan.h>

#include <algorithm>

namespace clustcmp::arrow_files {
namespace {

constexpr std::int64_t max_footer_bytes = std::int64_t{1} << 28;
constexpr std::int64_t max_rows = std::int64_t{1} << 40;

FieldSummary summary_of_field(const arrow::Field& field) {
  ArrowSchema schema;
  check(arrow::ExportType(*field.type(), &schema));
  const bool is_categorical = schema.dictionary != nullptr;
  FieldSummary summary{field.name(), field.type()->ToString(),
                       is_categorical ? schema.dictionary->format : schema.format, is_categorical};
  schema.release(&schema);
  return summary;
}

}  // namespace

std::shared_ptr<arrow::Buffer> bytes_at(const File& file, std::int64_t offset, std::int64_t count) {
  if (offset < 0 || count < 0 || count > checked(file->GetSize()) - offset)
    throw std::runtime_error("it is truncated or damaged, and ends before the data that it should hold");
  return checked(file->ReadAt(offset, count));
}

std::int64_t checked_footer_size(const File& file, std::string_view magic) {
  const auto tail_size = static_cast<std::int64_t>(sizeof(std::uint32_t) + magic.size());
  const auto tail = bytes_at(file, checked(file->GetSize()) - tail_size, tail_size);
  if (!std::string_view(*tail).ends_with(magic))
    throw std::runtime_error("it is truncated or still being written, and has no footer");
  const std::int64_t size = arrow::util::SafeLoadAs<std::uint32_t>(tail->data());
  if (size > max_footer_bytes)
    throw std::runtime_error("its footer claims " + std::to_string(size) +
                             " bytes, and the limit is 256 MiB");
  return size;
}

File TableBase::file() const {
  const std::scoped_lock lock(mutex_);
  File file = file_.lock();
  if (!file) file_ = file = checked(arrow::io::ReadableFile::Open(open_()));
  return file;
}

int TableBase::group_of(std::int64_t row) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, row) - starts_.begin() - 1);
}

void TableBase::add_group(std::int64_t rows) {
  if (rows < 0 || rows > max_rows - starts_.back())
    throw std::runtime_error("it claims more than 2^40 rows, which is the limit for one file");
  starts_.push_back(starts_.back() + rows);
}

TableSummary TableBase::summary_of(const arrow::Schema& schema, std::int64_t stride) const {
  TableSummary summary;
  for (const auto& field : schema.fields()) summary.fields.push_back(summary_of_field(*field));
  if (schema.metadata()) summary.pandas = schema.metadata()->Get("pandas").ValueOr("");
  summary.is_verbatim = schema.metadata() && schema.metadata()->Contains(verbatim_key);
  for (std::int64_t row = 0; row < starts_.back();) {
    row += std::min(stride, group_start(group_of(row) + 1) - row);
    summary.borders.push_back(row);
  }
  return summary;
}

bool ReaderBase::read(std::int64_t first, std::int64_t most, ArrowSchema& schema, ArrowArray& array) {
  const ArrayPtr values = rows(first, most);
  const std::shared_ptr<arrow::ArrayData>& dictionary = values->data()->dictionary;
  const bool is_new = dictionary && dictionary != dictionary_;
  if (is_new) {
    check(arrow::MakeArray(dictionary)->ValidateFull());
    dictionary_ = dictionary;
  }
  check(arrow::ExportArray(*values, &array, &schema));
  return is_new;
}

void clustcmp_open_table(Container container, OpenDescriptor open, std::shared_ptr<const TableFile>& table) {
  table = container == Container::parquet    ? open_parquet(std::move(open))
          : container == Container::ipc_file ? open_ipc_file(std::move(open))
                                             : open_ipc_stream(std::move(open));
}

}  // namespace clustcmp::arrow_files

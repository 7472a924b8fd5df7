#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/ubsan.h>

#include "formats/arrow/module/table_base.hpp"

// Arrow's IPC file (Feather 2) and stream. The library decodes; we only find where each batch lies and how
// many rows it has, which it does not tell without reading the batch.

namespace clustcmp::arrow_files {
namespace {

namespace ipc = arrow::ipc;
using BatchPtr = std::shared_ptr<arrow::RecordBatch>;

template <class Number>
Number number_at(const File& file, std::int64_t offset) {
  return arrow::util::SafeLoadAs<Number>(bytes_at(file, offset, sizeof(Number))->data());
}

/// A message without its body.
struct MessageHead {
  MessageHead(const File& file, std::int64_t offset) {
    constexpr std::int32_t continuation = -1;  // which files from before Arrow 0.15 lack
    if (number_at<std::int32_t>(file, offset) == continuation) offset += sizeof continuation;
    const auto size = number_at<std::int32_t>(file, offset);
    offset += sizeof size;
    if (size != 0) message = checked(ipc::Message::Open(bytes_at(file, offset, size), nullptr));
    body = offset + size;
  }

  [[nodiscard]] std::int64_t rows() const {
    const ipc::DictionaryMemo no_dictionaries;
    arrow::io::BufferReader no_body(std::make_shared<arrow::Buffer>(""));
    return checked(ipc::ReadRecordBatch(*message->metadata(), arrow::schema(arrow::FieldVector()),
                                        &no_dictionaries, ipc::IpcReadOptions::Defaults(), &no_body))
        ->num_rows();
  }

  std::unique_ptr<ipc::Message> message;  // null at the end of a stream
  std::int64_t body = 0;
};

ipc::IpcReadOptions options_for(std::vector<int> fields) {
  ipc::IpcReadOptions options;
  options.included_fields = std::move(fields);
  options.use_threads = false;
  options.ensure_alignment = ipc::Alignment::kDataTypeSpecificAlignment;
  return options;
}

/// Keeps one batch of one column.
class BatchReader final : public ReaderBase {
 public:
  BatchReader(const TableBase& table, std::function<BatchPtr(int)> read_batch)
      : table_(table), read_batch_(std::move(read_batch)) {}

 private:
  ArrayPtr rows(std::int64_t first, std::int64_t most) override {
    const int batch = table_.group_of(first);
    if (batch != batch_) load(batch);
    return values_->Slice(first - table_.group_start(batch), most);
  }

  void load(int batch) {
    batch_ = -1;
    values_.reset();
    const BatchPtr columns = read_batch_(batch);
    if (!columns ||
        columns->column_data(0)->length != table_.group_start(batch + 1) - table_.group_start(batch))
      throw std::runtime_error("it is damaged: a column is not as long as its batch");
    check(columns->Validate());
    values_ = columns->column(0);
    // Batches share a dictionary, which is checked once, and codes are checked as they are looked up.
    const auto* coded = dynamic_cast<const arrow::DictionaryArray*>(values_.get());
    check((coded != nullptr ? coded->indices() : values_)->ValidateFull());
    batch_ = batch;
  }

  const TableBase& table_;
  std::function<BatchPtr(int)> read_batch_;
  int batch_ = -1;
  ArrayPtr values_;
};

class IpcFile final : public TableBase {
 public:
  explicit IpcFile(OpenDescriptor open) : TableBase(std::move(open)) {
    constexpr std::string_view magic = "ARROW1";
    const File source = file();
    const std::int64_t footer = checked(source->GetSize()) - std::ssize(magic) -
                                std::int64_t{sizeof(std::int32_t)} - checked_footer_size(source, magic);
    const auto batches = checked(ipc::RecordBatchFileReader::Open(source, options_for({})));
    schema_ = batches->schema();
    if (batches->num_record_batches() == 0) return;
    const std::int64_t blocks = first_block(source, footer);
    for (int batch = 0; batch < batches->num_record_batches(); ++batch) {
      const MessageHead head(source, number_at<std::int64_t>(source, blocks + batch * block_bytes));
      if (!head.message) throw std::runtime_error("it is damaged: a batch is not where its footer says");
      add_group(head.rows());
    }
  }

  TableSummary summary() const override { return summary_of(*schema_); }

  std::unique_ptr<ArrayReader> reader(int field) const override {
    const auto batches = checked(ipc::RecordBatchFileReader::Open(file(), options_for({field})));
    return std::make_unique<BatchReader>(
        *this, [batches](int batch) { return checked(batches->ReadRecordBatch(batch)); });
  }

 private:
  static constexpr std::int64_t block_bytes = 24;  // a Block of File.fbs, which starts with its offset

  /// Follows the flatbuffer, which the library has verified, to Footer.recordBatches.
  static std::int64_t first_block(const File& source, std::int64_t footer) {
    constexpr std::int64_t vtable_entry = 10;
    const std::int64_t table = footer + number_at<std::uint32_t>(source, footer);
    const std::int64_t vtable = table - number_at<std::int32_t>(source, table);
    const std::int64_t field = table + number_at<std::uint16_t>(source, vtable + vtable_entry);
    return field + number_at<std::uint32_t>(source, field) + std::int64_t{sizeof(std::uint32_t)};
  }

  std::shared_ptr<arrow::Schema> schema_;
};

class IpcStream final : public TableBase {
 public:
  explicit IpcStream(OpenDescriptor open) : TableBase(std::move(open)) {
    const File source = file();
    const std::int64_t size = checked(source->GetSize());
    // Only the mark at its end tells a whole stream from one that was cut between two batches.
    for (std::int64_t offset = 0;;) {
      const MessageHead head(source, offset);
      if (!head.message && head.body != size)
        throw std::runtime_error("it goes on past the end of its stream");
      if (!head.message) break;
      if (head.message->type() == ipc::MessageType::RECORD_BATCH) {
        batches_.push_back(offset);
        add_group(head.rows());
      } else {
        preambles_.push_back(offset);
      }
      if (head.message->body_length() < 0) throw std::runtime_error("it is damaged: a length is negative");
      offset = head.body + std::min(size, head.message->body_length());
    }
    schema_ = checked(ipc::RecordBatchStreamReader::Open(std::make_unique<Messages>(*this, source),
                                                         options_for({})))
                  ->schema();
  }

  TableSummary summary() const override { return summary_of(*schema_); }

  std::unique_ptr<ArrayReader> reader(int field) const override {
    return std::make_unique<BatchReader>(
        *this, [this, field, source = file(), messages = static_cast<Messages*>(nullptr),
                batches = std::shared_ptr<ipc::RecordBatchStreamReader>()](int batch) mutable {
          if (!batches || batches_[batch] < messages->wanted) {
            auto fresh = std::make_unique<Messages>(*this, source);
            messages = fresh.get();
            batches = checked(ipc::RecordBatchStreamReader::Open(std::move(fresh), options_for({field})));
          }
          messages->wanted = batches_[batch];
          return checked(batches->Next());
        });
  }

 private:
  /// Gives the schema and the dictionaries that come before the batch that is wanted, and then that batch.
  class Messages final : public ipc::MessageReader {
   public:
    Messages(const IpcStream& stream, File file) : stream_(stream), file_(std::move(file)) {}

    arrow::Result<std::unique_ptr<ipc::Message>> ReadNextMessage() override {
      const bool is_preamble = given_ < stream_.preambles_.size() && stream_.preambles_[given_] < wanted;
      const MessageHead head(file_, is_preamble ? stream_.preambles_[given_++] : wanted);
      if (!head.message) return nullptr;
      return ipc::Message::Open(head.message->metadata(),
                                bytes_at(file_, head.body, head.message->body_length()));
    }

    std::int64_t wanted = 0;  // its offset

   private:
    const IpcStream& stream_;
    File file_;
    std::size_t given_ = 1;  // the schema is wanted first
  };

  std::vector<std::int64_t> preambles_;  // the offsets of the schema and the dictionaries
  std::vector<std::int64_t> batches_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

std::shared_ptr<const TableFile> open_ipc_file(OpenDescriptor open) {
  return std::make_shared<IpcFile>(std::move(open));
}

std::shared_ptr<const TableFile> open_ipc_stream(OpenDescriptor open) {
  return std::make_shared<IpcStream>(std::move(open));
}

}  // namespace clustcmp::arrow_files

#include "formats/arrow/module/chunk_pages.hpp"

#include <arrow/buffer.h>
#include <arrow/util/config.h>
#include <parquet/column_page.h>

#include <utility>

namespace clustcmp::arrow_files {
namespace {

/// True if the definition levels of a flat column are one run of ones, as writers store them when no value is
/// null. Decoding them would take a third as long as the values. Statistics would tell too, but can be wrong.
bool is_all_defined(const parquet::DataPage& page) {
  if (page.type() == parquet::PageType::DATA_PAGE_V2)
    return static_cast<const parquet::DataPageV2&>(page).num_nulls() == 0;
  if (static_cast<const parquet::DataPageV1&>(page).definition_level_encoding() != parquet::Encoding::RLE)
    return false;
  constexpr std::uint32_t more = 0x80;  // in a varint
  std::string run;
  for (std::uint32_t head = 2 * static_cast<std::uint32_t>(page.num_values()); head > 0; head /= more)
    run += static_cast<char>(head < more ? head : head % more + more);
  run += '\1';
  return std::string_view(*page.buffer())
      .starts_with(std::string{static_cast<char>(run.size()), 0, 0, 0} + run);
}

}  // namespace

/// Part of a file, read with one call for each page and the header of the next.
class ChunkPages::Stream final : public arrow::io::InputStream {
 public:
  Stream(File file, std::int64_t begin, std::int64_t size, std::vector<std::uint8_t>& bytes)
      : file_(std::move(file)), position_(begin), end_(checked(file_->GetSize())), bytes_(bytes) {
    if (begin < 0 || size < 0 || size > end_ - begin)
      throw std::runtime_error("it is damaged: a column lies outside the file");
    end_ = std::min(end_, begin + size + header_bytes);  // early writers left a header out of the size
  }

  /// The library asks for far more than a header takes, and asks for twice as much if that was too little.
  arrow::Result<std::string_view> Peek(std::int64_t count) override {
    return view(count / (parquet::kDefaultPageHeaderSize / header_bytes), 0);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    const std::string_view bytes = std::exchange(skips_next, false) ? "" : view(count, header_bytes);
    position_ += std::min(count, end_ - position_);
    return std::make_shared<arrow::Buffer>(bytes);
  }

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    return std::string_view(*checked(Read(count))).copy(static_cast<char*>(out), count);
  }

  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  bool skips_next = false;  // the library skips a page by reading it

 private:
  static constexpr std::int64_t header_bytes = 1 << 10;

  std::string_view view(std::int64_t count, std::int64_t ahead) {
    count = std::min(count, end_ - position_);
    if (position_ + count > held_end_) {
      const std::int64_t size = std::min(count + ahead, end_ - position_);
      if (std::ssize(bytes_) < size) bytes_.resize(size);
      held_begin_ = position_;
      held_end_ = position_ + checked(file_->ReadAt(position_, size, bytes_.data()));
    }
    return {reinterpret_cast<const char*>(bytes_.data()) + (position_ - held_begin_),
            static_cast<std::size_t>(std::min(count, held_end_ - position_))};
  }

  File file_;
  std::int64_t position_;
  std::int64_t end_;
  std::vector<std::uint8_t>& bytes_;
  std::int64_t held_begin_ = 0;
  std::int64_t held_end_ = 0;
};

ChunkPages::ChunkPages(const File& file, const parquet::FileMetaData& footer, int group, int column,
                       std::int64_t first_row, std::vector<std::uint8_t>& bytes)
    : is_nullable_(footer.schema()->Column(column)->max_definition_level() > 0),
      begin_(first_row),
      end_(first_row),
      group_end_(first_row + footer.RowGroup(group)->num_rows()) {
  const auto chunk = footer.RowGroup(group)->ColumnChunk(column);
  if (!chunk->file_path().empty())
    throw std::runtime_error("it only lists the rows of other files; name their directory");
  if (chunk->crypto_metadata()) throw std::runtime_error("the column is encrypted");
  if (chunk->num_values() != group_end_ - first_row ||
      chunk->type() != footer.schema()->Column(column)->physical_type())
    throw std::runtime_error("it is damaged: a column does not fit its row group");
  const std::int64_t dictionary = chunk->has_dictionary_page() ? chunk->dictionary_page_offset() : 0;
  const std::int64_t data = chunk->data_page_offset();
  stream_ = std::make_shared<Stream>(file, dictionary > 0 ? std::min(dictionary, data) : data,
                                     chunk->total_compressed_size(), bytes);

  parquet::ReaderProperties properties;
  properties.set_page_checksum_verification(true);
  const bool is_always_compressed =
      footer.writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
  pages_ = Open(stream_, chunk->num_values(), chunk->compression(), properties,
#if ARROW_VERSION_MAJOR >= 25
                *footer.schema()->Column(column),
#endif
                is_always_compressed);
  pages_->set_data_page_filter([this](const parquet::DataPageStats& page) {
    begin_ = std::exchange(end_, end_ + page.num_values);
    if (end_ > group_end_) throw std::runtime_error("it is damaged: a page runs past its row group");
    stream_->skips_next = end_ <= wanted_;
    return stream_->skips_next;
  });
}

std::shared_ptr<parquet::Page> ChunkPages::NextPage() {
  std::shared_ptr<parquet::Page> page = pages_->NextPage();
  if (page && page->type() != parquet::PageType::DICTIONARY_PAGE) {
    const auto& data = static_cast<const parquet::DataPage&>(*page);
    is_coded_ = data.encoding() == parquet::Encoding::RLE_DICTIONARY ||
                data.encoding() == parquet::Encoding::PLAIN_DICTIONARY;
    may_have_nulls_ = is_nullable_ && !is_all_defined(data);
  }
  return page;
}

}  // namespace clustcmp::arrow_files

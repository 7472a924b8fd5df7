#pragma once

#include <parquet/column_reader.h>

#include "formats/arrow/module/table_base.hpp"

namespace clustcmp::arrow_files {

/// The pages of one column of one row group, with their checksums verified. It passes over those that are not
/// wanted without reading them, and tells of the last one that it gave. Rows count from the start of the
/// file.
class ChunkPages final : public parquet::PageReader {
 public:
  /// `bytes` is room for one page, which the pages of the next row group use again.
  ChunkPages(const File& file, const parquet::FileMetaData& footer, int group, int column,
             std::int64_t first_row, std::vector<std::uint8_t>& bytes);

  std::shared_ptr<parquet::Page> NextPage() override;
  void set_max_page_header_size(std::uint32_t size) override { pages_->set_max_page_header_size(size); }

  /// Pages that end before this row are not wanted.
  void want(std::int64_t row) { wanted_ = row; }
  [[nodiscard]] std::int64_t page_begin() const { return begin_; }
  [[nodiscard]] std::int64_t page_end() const { return end_; }
  [[nodiscard]] bool page_is_coded() const { return is_coded_; }
  [[nodiscard]] bool page_may_have_nulls() const { return may_have_nulls_; }

 private:
  class Stream;

  std::shared_ptr<Stream> stream_;
  std::unique_ptr<parquet::PageReader> pages_;
  bool is_nullable_;
  std::int64_t wanted_ = 0;
  std::int64_t begin_;
  std::int64_t end_;
  std::int64_t group_end_;
  bool is_coded_ = false;
  bool may_have_nulls_ = false;
};

}  // namespace clustcmp::arrow_files

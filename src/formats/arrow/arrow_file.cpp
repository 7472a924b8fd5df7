#include "formats/arrow/arrow_file.hpp"

#include <algorithm>
#include <atomic>

#include "columns/arrow_column.hpp"
#include "columns/arrow_decoder.hpp"
#include "columns/text_reader.hpp"
#include "formats/format.hpp"
#include "formats/late_library.hpp"

namespace clustcmp {
namespace {

using arrow_files::clustcmp_open_table;
using arrow_files::Container;

class FileReader final : public ColumnReader {
 public:
  FileReader(const ArrowFile& file, int field, const std::string& description)
      : file_(file),
        description_(description),
        footer_(file.footer()),
        arrays_(file.attempt([&] { return footer_->reader(field); })) {}

  void read(const Box& box, const Visit& visit) override {
    const Range items = box.run();
    for (std::uint64_t item = items.begin; item < items.end;) {
      ArrowOwned<ArrowSchema> schema;
      ArrowOwned<ArrowArray> array;
      if (file_.attempt([&] { return arrays_->read(item, items.end - item, schema, array); }))
        take_names(*schema.dictionary, *array.dictionary);
      if (format_ != schema.format) {
        format_ = schema.format;
        decoder_ = ArrowDecoder::of(format_, schema.metadata);
      }
      if (!decoder_) throw_changed_type();
      Piece piece = decoder_->decode(array, {0, static_cast<std::uint64_t>(array.length)});
      if (array.dictionary != nullptr) {
        piece.categories = &names_.views();
        piece.edition = edition_;
      }
      try {
        visit(piece);
      } catch (const BadValue& bad) {
        throw ItemError(description_, item + bad.place, bad);
      }
      item += array.length;
    }
  }

 private:
  void take_names(const ArrowSchema& schema, const ArrowArray& array) {
    static std::atomic<std::uint64_t> editions = 0;
    edition_ = ++editions;
    names_.clear();
    const ColumnPtr names = arrow_column(schema, array, description_);
    if (!names) throw_changed_type();
    TextReader(*names).read({0, names->size()}, names_);
  }

  [[noreturn]] void throw_changed_type() const {
    throw Error(description_ + " is damaged: its values are not of the type that it declares");
  }

  const ArrowFile& file_;
  const std::string& description_;
  std::shared_ptr<const arrow_files::TableFile> footer_;
  std::unique_ptr<arrow_files::ArrayReader> arrays_;
  std::string format_;  // the decoder's; Parquet's text is coded in some pages and plain in others
  std::optional<ArrowDecoder> decoder_;
  TextList names_;
  std::uint64_t edition_ = 0;
};

class FileColumn final : public Column {
 public:
  FileColumn(std::shared_ptr<const ArrowFile> file, int field, std::vector<std::uint64_t> borders,
             std::string description, LabelType type)
      : Column(std::move(description), {borders.back()}, type),
        file_(std::move(file)),
        field_(field),
        borders_(std::move(borders)) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return std::make_unique<FileReader>(*file_, field_, description());
  }

  std::uint64_t next_border(std::uint64_t item) const override {
    return item >= size() ? item : *std::ranges::lower_bound(borders_, item);
  }

 private:
  std::shared_ptr<const ArrowFile> file_;
  int field_;
  std::vector<std::uint64_t> borders_;
};

}  // namespace

std::optional<Container> arrow_container(std::string_view head) {
  if (!is_binary(head)) return std::nullopt;
  if (head.starts_with("PAR1")) return Container::parquet;
  if (head.starts_with("ARROW1")) return Container::ipc_file;
  // A stream has only a mark and the length of its schema, which is a multiple of 8. So -1, -1 is none.
  constexpr std::string_view mark = "\xff\xff\xff\xff";
  constexpr int alignment = 8;
  if (head.starts_with(mark) && head.size() > mark.size() && head[mark.size()] % alignment == 0)
    return Container::ipc_stream;
  return std::nullopt;
}

std::shared_ptr<const arrow_files::TableFile> ArrowFile::footer() const {
  const auto open_table = CLUSTCMP_LATE(arrow_files::module_name, clustcmp_open_table);
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const arrow_files::TableFile> footer = footer_.lock();
  if (footer) return footer;
  const std::optional<Container> container = arrow_container(inputs_.open(path_).text_at(0, head_bytes));
  if (!container) fail("it is no longer a Parquet or Arrow file");
  attempt([&] {
    open_table(
        *container, [this] { return inputs_.open(path_).release(); }, footer);
  });
  footer_ = footer;
  return footer;
}

void ArrowFile::fail(std::string reason) const {
  // The library's reasons may have several lines, and bytes of the file.
  std::ranges::replace_if(
      reason, [](char byte) { return byte < ' ' || byte > '~'; }, ' ');
  throw Error("cannot read " + path_.string() + ": " + reason.substr(0, reason.find_last_not_of(' ') + 1));
}

ColumnPtr arrow_file_column(std::shared_ptr<const ArrowFile> file, int field,
                            std::vector<std::uint64_t> borders, std::string description, LabelType type) {
  return std::make_shared<FileColumn>(std::move(file), field, std::move(borders), std::move(description),
                                      type);
}

std::optional<std::set<std::string>> numeral_categories(const ArrowFile& file, int field,
                                                        std::span<const std::uint64_t> borders) {
  const std::string description = file.path();
  FileReader reader(file, field, description);
  std::set<std::string> numerals;
  std::uint64_t edition = 0;
  bool are_known = true;
  // A writer may give up a dictionary that grows too long, and then does for the rest of the row group.
  for (std::size_t end = 1; end < borders.size() && are_known; ++end) {
    if (borders[end] == borders[end - 1]) continue;
    reader.read(flat_box(borders.back(), borders[end] - 1, 1), [&](const Piece& piece) {
      are_known = piece.categories != nullptr;
      if (!are_known || std::exchange(edition, piece.edition) == piece.edition) return;
      for (const std::string_view name : *piece.categories) {
        if (parse_whole_number(name)) numerals.emplace(name);
      }
    });
  }
  return are_known ? std::optional(numerals) : std::nullopt;
}

}  // namespace clustcmp

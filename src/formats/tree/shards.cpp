#include "formats/tree/shards.hpp"

#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

/// All that has to be known of a column before it is read.
struct Outline {
  std::string description;
  Shape shape;
  LabelType type = LabelType::signed_integer;
  std::optional<Shape> tile;

  bool operator==(const Outline&) const = default;
};
CLUSTCMP_PACKED(Outline, description, shape, type, tile)

struct FileOutline {
  std::vector<Outline> columns;
  std::string mark;
};
CLUSTCMP_PACKED(FileOutline, columns, mark)

std::vector<Outline> outlines_of(const std::vector<ColumnPtr>& columns) {
  std::vector<Outline> outlines(columns.size());
  std::ranges::transform(columns, outlines.begin(), [](const ColumnPtr& column) {
    return Outline{column->description(), column->shape(), column->type(), column->tile(column->shape())};
  });
  return outlines;
}

/// The files as one rank knows them.
struct KnownFiles {
  std::vector<std::filesystem::path> paths;
  std::function<OpenedShard(const std::filesystem::path&)> open;
  std::vector<std::vector<ColumnPtr>> opened;
  std::vector<FileOutline> outlines = {};
  std::mutex mutex = {};

  const Column& column(std::size_t file, std::size_t place) {
    const std::scoped_lock lock(mutex);
    if (!opened[file].empty()) return *opened[file][place];
    std::vector<ColumnPtr> columns = open(paths[file]).columns;
    if (outlines_of(columns) != outlines[file].columns)
      throw Error(paths[file].string() + " differs between the ranks");
    return *(opened[file] = std::move(columns))[place];
  }
};

/// Opens its file when it is first needed.
class LateColumn final : public Column {
 public:
  LateColumn(std::shared_ptr<KnownFiles> files, std::size_t file, std::size_t place, const Outline& outline)
      : Column(outline.description, outline.shape, outline.type),
        files_(std::move(files)),
        file_(file),
        place_(place),
        tile_(outline.tile) {}

  std::unique_ptr<ColumnReader> reader() const override { return files_->column(file_, place_).reader(); }

  std::uint64_t next_border(std::uint64_t item) const override {
    return item == 0 || item >= size() ? item : files_->column(file_, place_).next_border(item);
  }

  std::optional<Shape> tile(const Shape& array) const override {
    if (tile_ && volume(*tile_) == 1) return Shape(array.size(), 1);
    if (!tile_ || squeezed(array) != squeezed(shape())) return std::nullopt;
    return tile_seen_as(*tile_, shape(), array);
  }

 private:
  std::shared_ptr<KnownFiles> files_;
  std::size_t file_;
  std::size_t place_;
  const std::optional<Shape>& tile_;
};

}  // namespace

std::vector<std::vector<ColumnPtr>> Shards::parts(
    const std::function<OpenedShard(const std::filesystem::path&)>& open) const {
  const std::shared_ptr<KnownFiles> known(
      new KnownFiles{files, open, std::vector<std::vector<ColumnPtr>>(files.size())});
  known->outlines = share_out(ranks, files.size(), [&](std::size_t file) {
    OpenedShard shard = open(files[file]);
    return FileOutline{outlines_of(known->opened[file] = std::move(shard.columns)), std::move(shard.mark)};
  });
  std::vector<std::string> marks(files.size());
  std::ranges::transform(known->outlines, marks.begin(), &FileOutline::mark);
  if (check) check(marks);

  std::vector<std::vector<ColumnPtr>> parts(known->outlines.front().columns.size());
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (std::size_t place = 0; place < parts.size(); ++place) {
      parts[place].push_back(
          ranks.size() == 1
              ? known->opened[file][place]
              : std::make_shared<LateColumn>(known, file, place, known->outlines[file].columns[place]));
    }
  }
  return parts;
}

}  // namespace clustcmp

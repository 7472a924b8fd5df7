#include "formats/zarr/chunk_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "clustcmp/core/base/range.hpp"
#include "columns/absent_chunks.hpp"
#include "columns/chunk_reader.hpp"
#include "formats/codecs/byte_cursor.hpp"

namespace clustcmp::zarr {
namespace {

/// The number of the cell that holds the item at `start`. The first axis counts fastest, as a rank's work
/// runs along it, and sets of these numbers are smallest when they come in runs.
std::uint64_t cell_number(const Shape& array, const Shape& cell, const Shape& start) {
  std::uint64_t number = 0;
  for (std::size_t axis = array.size(); axis-- > 0;)
    number = number * divide_up(array[axis], cell[axis]) + start[axis] / cell[axis];
  return number;
}

std::string file_name(const Layout& layout, std::uint64_t number) {
  if (layout.is_key_fixed) return layout.key_prefix;
  Shape place;
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const std::uint64_t cells = divide_up(layout.shape[axis], layout.file_chunk[axis]);
    place.push_back(number % cells);
    number /= cells;
  }
  if (layout.is_n5) std::ranges::reverse(place);
  return fmt::format("{}{}", layout.key_prefix, fmt::join(place, std::string_view(&layout.key_separator, 1)));
}

/// One thread's way from the files to decoded chunks.
class ChunkFiles {
 public:
  ChunkFiles(std::shared_ptr<const Layout> layout, FileSeries& files, std::uint64_t first_chunk_id)
      : layout_(std::move(layout)), files_(files), first_chunk_id_(first_chunk_id) {}

  void load(const Box& box, Chunk& chunk) {
    const std::uint64_t number = cell_number(layout_->shape, layout_->file_chunk, box.start);
    const std::optional<InputFile> file = files_.open(number);
    try {
      std::optional<Range> bytes;
      if (file) bytes = Range{0, file->size()};
      for (std::size_t level = 0; bytes && level < layout_->shardings.size(); ++level)
        bytes = find_inner({number, level, bytes->begin}, *file, *bytes, box.start);
      if (file && bytes) return unpack(*file, *bytes, box, chunk);
    } catch (const BadChunk& bad) {
      throw Error(fmt::format("{} is damaged: the {} {} {}", layout_->description,
                              layout_->shardings.empty() ? "chunk" : "shard", file.value().path().string(),
                              bad.problem));
    }
    AbsentChunks::note(first_chunk_id_ + cell_number(layout_->shape, layout_->chunk, box.start));
    fill(box, chunk);
  }

 private:
  struct ShardKey {
    std::uint64_t file;
    std::size_t level;
    std::uint64_t offset;
    bool operator<(const ShardKey& other) const {
      return std::tie(file, level, offset) < std::tie(other.file, other.level, other.offset);
    }
  };

  [[nodiscard]] bool has_variable_text() const {
    return layout_->element.kind == ElementType::Kind::text_view;
  }

  void read(const InputFile& file, std::uint64_t offset, std::size_t size) {
    stored_.clear();
    stored_.resize(size);
    file.read(offset, stored_);
  }

  const Buffer<std::byte>& index_of(const ShardKey& key, const InputFile& file, Range shard) {
    constexpr std::size_t most_cached_bytes = 16 << 20;
    constexpr std::size_t most_cached = 1 << 10;
    if (const auto found = indices_.find(key); found != indices_.end()) return found->second;
    const Sharding& sharding = layout_->shardings[key.level];
    if (shard.size() < sharding.index_bytes) throw BadChunk{"is too short for its index"};
    if (indices_.size() >= std::min(most_cached, most_cached_bytes / sharding.index_bytes)) indices_.clear();
    read(file, sharding.index_is_first ? shard.begin : shard.end - sharding.index_bytes,
         sharding.index_bytes);
    Buffer<std::byte> index;
    decode(sharding.index_codecs, DecodedSize::around(sharding.index_bytes), stored_, index);
    return indices_[key] = std::move(index);
  }

  /// The bytes of the inner chunk that holds the item at `start`, if it is there.
  std::optional<Range> find_inner(const ShardKey& key, const InputFile& file, Range shard,
                                  const Shape& start) {
    const Sharding& sharding = layout_->shardings[key.level];
    std::uint64_t slot = 0;
    for (std::size_t axis = 0; axis < start.size(); ++axis)
      slot += start[axis] % sharding.outer[axis] / sharding.inner[axis] * sharding.slot_strides[axis];
    ByteCursor index(index_of(key, file, shard));
    index.take(slot * Sharding::slot_bytes);
    const auto offset = index.number<std::uint64_t>(sharding.index_order);
    const auto size = index.number<std::uint64_t>(sharding.index_order);
    if (offset == UINT64_MAX && size == UINT64_MAX) return std::nullopt;
    if (offset > shard.size() || size > shard.size() - offset)
      throw BadChunk{"has an index that points past its end"};
    return Range{shard.begin + offset, shard.begin + offset + size};
  }

  void unpack(const InputFile& file, Range bytes, const Box& box, Chunk& chunk) {
    std::uint64_t items = volume(layout_->chunk);
    DecodedSize size = DecodedSize::around(items * layout_->element.size);
    if (has_variable_text()) size = DecodedSize{std::max(size.likely, texts_.size()), max_chunk_bytes};
    if (bytes.size() > size.most) throw BadChunk{"has more bytes than it may hold"};
    read(file, bytes.begin, bytes.size());
    chunk.strides = layout_->strides;
    if (layout_->is_n5) {
      const Shape shape = take_block_header(box);
      chunk.strides = strides_of(shape);
      items = volume(shape);
    }
    decode(layout_->codecs, size, stored_, has_variable_text() ? texts_ : chunk.bytes);
    if (has_variable_text()) split_texts(items, chunk);
    if (chunk.bytes.size() != items * layout_->element.size) throw BadChunk{"has the wrong size"};
  }

  /// An N5 block at the array's edge may be short or whole.
  Shape take_block_header(const Box& box) {
    ByteCursor cursor(stored_);
    if (cursor.number<std::uint16_t>(std::endian::big) != 0) throw BadChunk{"is not in N5's default mode"};
    Shape shape(cursor.number<std::uint16_t>(std::endian::big));
    if (shape.size() != box.lengths.size()) throw BadChunk{"has the wrong number of dimensions"};
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      shape[axis] = cursor.number<std::uint32_t>(std::endian::big);
      if (shape[axis] < box.lengths[axis] || shape[axis] > layout_->chunk[axis])
        throw BadChunk{"has the wrong shape"};
    }
    stored_.erase(stored_.begin(), stored_.end() - std::ssize(cursor.rest()));
    return shape;
  }

  /// The number of texts, and then each after its length.
  void split_texts(std::uint64_t items, Chunk& chunk) const {
    auto* kept = static_cast<std::byte*>(chunk.texts.allocate(texts_.size() + 1, 1));
    ByteCursor cursor({kept, std::ranges::copy(texts_, kept).out});
    if (cursor.number<std::uint32_t>(std::endian::little) != items)
      throw BadChunk{"has the wrong number of texts"};
    chunk.bytes.resize(items * sizeof(std::string_view));
    for (std::uint64_t item = 0; item < items; ++item) {
      const auto bytes = cursor.take(cursor.number<std::uint32_t>(std::endian::little));
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      std::memcpy(&chunk.bytes[item * sizeof(std::string_view)], &text, sizeof(std::string_view));
    }
  }

  /// One row of the fill value serves for all rows.
  void fill(const Box& box, Chunk& chunk) const {
    const std::string_view text = layout_->fill;
    const std::size_t size = layout_->element.size;
    const void* element = has_variable_text() ? static_cast<const void*>(&text) : text.data();
    chunk.bytes.resize(box.lengths.back() * size);
    for (std::size_t place = 0; place < chunk.bytes.size(); place += size)
      std::memcpy(&chunk.bytes[place], element, size);
    chunk.strides.assign(box.lengths.size(), 0);
    chunk.strides.back() = 1;
  }

  std::shared_ptr<const Layout> layout_;
  FileSeries& files_;
  std::uint64_t first_chunk_id_;
  std::map<ShardKey, Buffer<std::byte>> indices_;
  Buffer<std::byte> stored_;
  Buffer<std::byte> texts_;
};

}  // namespace

StoredArray chunked_array(Layout layout, const std::filesystem::path& directory, InputFiles& inputs) {
  const auto shared = std::make_shared<const Layout>(std::move(layout));
  FileSeries& files =
      inputs.series(directory, [shared](std::uint64_t number) { return file_name(*shared, number); });
  const std::uint64_t first_chunk_id = std::hash<std::string>()(directory.native());
  return {*shared, shared->chunk, [shared, &files, first_chunk_id] {
            const auto loader = std::make_shared<ChunkFiles>(shared, files, first_chunk_id);
            return chunk_reader(*shared, shared->chunk, std::bind_front(&ChunkFiles::load, loader));
          }};
}

}  // namespace clustcmp::zarr

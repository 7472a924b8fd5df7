#include "formats/files/raw_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "columns/chunk_reader.hpp"

namespace clustcmp {
namespace {

Shape reversed(Shape shape) {
  std::ranges::reverse(shape);
  return shape;
}

/// Elements in C order in an open file.
class ElementFile {
 public:
  ElementFile(const RawPlace& place, std::size_t element_size)
      : file_(place.open()), offset_(place.offset), element_size_(element_size) {}

  void read(const Box& box, Buffer<std::byte>& bytes) {
    std::uint64_t run = 1;
    for (std::size_t axis = box.array.size(); axis-- > 0;) {
      run *= box.lengths[axis];
      if (box.lengths[axis] != box.array[axis]) break;
    }
    const std::uint64_t count = box.size();
    bytes.resize(count * element_size_);
    const std::uint64_t end = offset_ + (box.item(count - 1) + 1) * element_size_;
    for (std::uint64_t place = 0; place < count; place += run) {
      read_run(offset_ + box.item(place) * element_size_, end,
               {&bytes[place * element_size_], run * element_size_});
    }
  }

 private:
  /// Short runs come out of a window that reaches towards `end`, so that close ones share a system call.
  void read_run(std::uint64_t position, std::uint64_t end, std::span<std::byte> run) {
    constexpr std::size_t window_bytes = 1 << 13;
    constexpr std::size_t longest_short_run = window_bytes / 8;
    if (run.size() > longest_short_run) return file_->read(position, run);
    if (position < window_start_ || position + run.size() > window_start_ + window_.size()) {
      window_.resize(std::min<std::uint64_t>(window_bytes, end - position));
      file_->read(position, window_);
      window_start_ = position;
    }
    std::copy_n(&window_[position - window_start_], run.size(), run.begin());
  }

  std::shared_ptr<const InputFile> file_;
  std::uint64_t offset_;
  std::size_t element_size_;
  Buffer<std::byte> window_;
  std::uint64_t window_start_ = 0;
};

class ContiguousReader final : public ArrayReader {
 public:
  ContiguousReader(const ArrayHeader& header, const RawPlace& place) : file_(place, header.element.size) {}

  std::span<const std::byte> read(const Box& box) override {
    file_.read(box, bytes_);
    return bytes_;
  }

 private:
  ElementFile file_;
  Buffer<std::byte> bytes_;
};

/// Chunks that are one run of the file each, and small enough to be transposed in the cache.
Shape fortran_chunk(const ArrayHeader& header) {
  constexpr std::uint64_t chunk_bytes = 1 << 17;
  return reversed(run_shape(reversed(header.shape), chunk_bytes / header.element.size));
}

/// Reading in C order needs a whole layer of chunks at once, so there they are thin enough for that.
Shape thin_fortran_chunk(const ArrayHeader& header) {
  constexpr std::uint64_t layer_bytes = chunk_cache_bytes / 4;
  Shape chunk = fortran_chunk(header);
  const Shape layer = run_shape(header.shape, layer_bytes / header.element.size);
  std::ranges::transform(chunk, layer, chunk.begin(), std::ranges::min);
  return chunk;
}

class FortranReader final : public ArrayReader {
 public:
  FortranReader(const ArrayHeader& header, const RawPlace& place) : file_(place, header.element.size) {
    const auto load = [this](const Box& box, Chunk& chunk) {
      file_.read({reversed(box.array), reversed(box.start), reversed(box.lengths)}, chunk.bytes);
      chunk.strides = reversed(strides_of(reversed(box.lengths)));
    };
    by_tile_ = chunk_reader(header, fortran_chunk(header), load);
    in_order_ = chunk_reader(header, thin_fortran_chunk(header), load);
  }

  std::span<const std::byte> read(const Box& box) override {
    return (box.array.size() == 1 ? in_order_ : by_tile_)->read(box);
  }

 private:
  ElementFile file_;
  std::unique_ptr<ArrayReader> by_tile_;
  std::unique_ptr<ArrayReader> in_order_;
};

}  // namespace

void check_holds(const ArrayHeader& header, std::uint64_t bytes) {
  const std::uint64_t held = bytes / header.element.size;
  if (held >= volume(header.shape)) return;
  throw Error(fmt::format("{} is truncated: its header claims {} items, but the file holds {}",
                          header.description, volume(header.shape), held));
}

StoredArray contiguous_array(const ArrayHeader& header, const RawPlace& place) {
  const std::uint64_t file_size = place.copy ? place.copy->size() : place.inputs.check(place.file).size;
  check_holds(header, file_size - std::min(place.offset, file_size));
  return {header, {}, [=] { return std::make_unique<ContiguousReader>(header, place); }};
}

StoredArray fortran_array(const ArrayHeader& header, const RawPlace& place) {
  StoredArray array = contiguous_array(header, place);
  if (squeezed(header.shape).size() < 2) return array;
  return {header, fortran_chunk(header), [=] { return std::make_unique<FortranReader>(header, place); }};
}

}  // namespace clustcmp

#include "columns/chunk_reader.hpp"

#include <algorithm>
#include <unordered_map>

#include "columns/strided_copy.hpp"

namespace clustcmp {
namespace {

std::uint64_t end_of(const Box& box, std::size_t axis) { return box.start[axis] + box.lengths[axis]; }

/// Whether two boxes share a place along each of the first `axes` dimensions.
bool overlap(const Box& left, const Box& right, std::size_t axes) {
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (left.start[axis] >= end_of(right, axis) || right.start[axis] >= end_of(left, axis)) return false;
  }
  return true;
}

/// Where `part` begins among the elements of `whole`.
std::uint64_t offset_in(const Box& whole, const Shape& strides, const Box& part) {
  std::uint64_t offset = 0;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    offset += (part.start[axis] - whole.start[axis]) * strides[axis];
  }
  return offset;
}

class ChunkReader final : public ArrayReader {
 public:
  ChunkReader(const ArrayHeader& header, Shape chunk, ChunkLoader load)
      : shape_(header.shape),
        chunk_(std::move(chunk)),
        element_(header.element.size),
        load_(std::move(load)) {
    while (layer_axes_ < shape_.size() && shape_[layer_axes_ - 1] == 1) ++layer_axes_;
  }

  std::span<const std::byte> read(const Box& wanted) override {
    const std::vector<Box> boxes = wanted.boxes_in(shape_);
    drop_unneeded(boxes.front());
    gathered_.resize(wanted.size() * element_);
    result_ = gathered_.data();
    std::byte* to = gathered_.data();
    for (const Box& box : boxes) {
      gather(box, to);
      to += box.size() * element_;
    }
    return {result_, gathered_.size()};
  }

 private:
  struct Entry {
    Box box;
    Chunk chunk;
    bool finished = false;  // its last item has been read
  };

  void gather(const Box& box, std::byte* to) {
    const Shape strides = strides_of(box.lengths);
    for_each_piece(box, Shape(shape_.size(), 0), chunk_, [&](const Box& piece) {
      Entry& entry = entry_of(piece);
      ++pieces_since_drop_;
      entry.finished = true;
      for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        entry.finished &= end_of(piece, axis) == end_of(entry.box, axis);
      }
      const std::byte* from = &entry.chunk.bytes[offset_in(entry.box, entry.chunk.strides, piece) * element_];
      copy_.plan(piece.lengths, entry.chunk.strides, element_, strides, element_);
      if (copy_.is_one_run() && piece.size() * element_ == gathered_.size()) {
        result_ = from;
      } else {
        copy_.copy(from, to + offset_in(box, strides, piece) * element_);
      }
    });
  }

  Entry& entry_of(const Box& piece) {
    std::uint64_t first_item = 0;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      first_item = first_item * shape_[axis] + piece.start[axis] / chunk_[axis] * chunk_[axis];
    }
    if (const auto found = cache_.find(first_item); found != cache_.end()) return *found->second;
    return *cache_.emplace(first_item, load_around(piece)).first->second;
  }

  std::unique_ptr<Entry> load_around(const Box& piece) {
    if (spare_.empty()) spare_.push_back(std::make_unique<Entry>());
    std::unique_ptr<Entry> entry = std::move(spare_.back());
    spare_.pop_back();
    entry->box = piece;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      entry->box.start[axis] -= piece.start[axis] % chunk_[axis];
      entry->box.lengths[axis] = std::min(chunk_[axis], shape_[axis] - entry->box.start[axis]);
    }
    entry->chunk.texts.release();
    load_(entry->box, entry->chunk);
    return entry;
  }

  /// Keeps the chunks of `next` and, as far as they fit, the unfinished ones of its layer.
  void drop_unneeded(const Box& next) {
    const std::uint64_t most = chunk_cache_bytes / (volume(chunk_) * element_);
    // Looking at every chunk for every read would take longer than the reading, where chunks are many.
    constexpr std::size_t looks_per_piece = 4;
    if (cache_.size() <= most && cache_.size() > looks_per_piece * pieces_since_drop_) return;
    pieces_since_drop_ = 0;
    for (auto place = cache_.begin(); place != cache_.end();) {
      const Entry& entry = *place->second;
      if (overlap(entry.box, next, cache_.size() > most || entry.finished ? shape_.size() : layer_axes_)) {
        ++place;
      } else {
        spare_.push_back(std::move(place->second));
        place = cache_.erase(place);
      }
    }
  }

  Shape shape_;
  Shape chunk_;
  std::size_t element_;
  ChunkLoader load_;
  std::size_t layer_axes_ = 1;  // the dimensions up to the first that is longer than 1
  std::unordered_map<std::uint64_t, std::unique_ptr<Entry>> cache_;
  std::vector<std::unique_ptr<Entry>> spare_;
  std::size_t pieces_since_drop_ = 0;
  StridedCopy copy_;
  Buffer<std::byte> gathered_;
  const std::byte* result_ = nullptr;  // `gathered_`, or the inside of a chunk that holds all that is wanted
};

}  // namespace

std::unique_ptr<ArrayReader> chunk_reader(const ArrayHeader& header, Shape chunk, ChunkLoader load) {
  return std::make_unique<ChunkReader>(header, std::move(chunk), std::move(load));
}

}  // namespace clustcmp

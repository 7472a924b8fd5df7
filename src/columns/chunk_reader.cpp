#include "columns/chunk_reader.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace clustcmp {
namespace {

/// One loop of a strided copy. Steps are in bytes.
struct Loop {
  std::uint64_t count;
  std::uint64_t from_step;
  std::uint64_t to_step;
};

/// A copy of `run` consecutive bytes inside nested loops, the innermost last.
class StridedCopy {
 public:
  void plan(const Shape& lengths, const Shape& from_strides, const Shape& to_strides, std::size_t element) {
    loops_.clear();
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      if (lengths[axis] == 1) continue;
      loops_.push_back({lengths[axis], from_strides[axis] * element, to_strides[axis] * element});
    }
    for (run_ = element; !loops_.empty() && loops_.back().from_step == run_ && loops_.back().to_step == run_;
         loops_.pop_back()) {
      run_ *= loops_.back().count;
    }
    if (run_ == element && !loops_.empty()) {
      std::iter_swap(std::ranges::max_element(loops_, {}, &Loop::count), loops_.end() - 1);
    }
  }

  [[nodiscard]] bool is_one_run() const { return loops_.empty(); }

  void copy(const std::byte* from, std::byte* to, std::size_t level = 0) const {
    if (loops_.empty()) return repeat({1, 0, 0}, from, to, run_);
    const Loop loop = loops_[level];
    if (level + 1 == loops_.size()) return copy_runs(loop, from, to);
    for (std::uint64_t i = 0; i < loop.count; ++i)
      copy(from + i * loop.from_step, to + i * loop.to_step, level + 1);
  }

 private:
  static void repeat(Loop loop, const std::byte* from, std::byte* to, auto bytes) {
    for (std::uint64_t i = 0; i < loop.count; ++i) {
      std::memcpy(to + i * loop.to_step, from + i * loop.from_step, bytes);
    }
  }

  /// A size that the compiler knows turns memcpy into one move.
  void copy_runs(Loop loop, const std::byte* from, std::byte* to) const {
    if (run_ == 1) return repeat(loop, from, to, std::integral_constant<std::size_t, 1>());
    if (run_ == 2) return repeat(loop, from, to, std::integral_constant<std::size_t, 2>());
    if (run_ == 4) return repeat(loop, from, to, std::integral_constant<std::size_t, 4>());
    if (run_ == 8) return repeat(loop, from, to, std::integral_constant<std::size_t, 8>());
    repeat(loop, from, to, run_);
  }

  std::vector<Loop> loops_;
  std::size_t run_ = 0;
};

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
    const std::vector<Box> boxes = wanted.array.size() == 1
                                       ? boxes_of_run(shape_, wanted.start[0], wanted.lengths[0])
                                       : std::vector{wanted.seen_as(shape_)};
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
      entry.finished = true;
      for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        entry.finished &= end_of(piece, axis) == end_of(entry.box, axis);
      }
      const std::byte* from = &entry.chunk.bytes[offset_in(entry.box, entry.chunk.strides, piece) * element_];
      copy_.plan(piece.lengths, entry.chunk.strides, strides, element_);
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
  StridedCopy copy_;
  Buffer<std::byte> gathered_;
  const std::byte* result_ = nullptr;  // `gathered_`, or the inside of a chunk that holds all that is wanted
};

}  // namespace

std::unique_ptr<ArrayReader> chunk_reader(const ArrayHeader& header, Shape chunk, ChunkLoader load) {
  return std::make_unique<ChunkReader>(header, std::move(chunk), std::move(load));
}

}  // namespace clustcmp

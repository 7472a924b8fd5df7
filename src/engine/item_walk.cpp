#include "engine/item_walk.hpp"

#include <algorithm>
#include <numeric>

#include "columns/scan.hpp"

namespace clustcmp {
namespace {

// Shorter reads from a contiguous array cost more in system calls than in copying.
constexpr std::uint64_t shortest_read = 1 << 9;
// The items of a pillar's layer of chunks, which each reader keeps decoded.
constexpr std::uint64_t layer_items = 1 << 25;
// Chunks that cross are decoded again for each pillar, which is worth this many times the memory.
constexpr std::uint64_t crossed_layers = 2;

/// A tile made of whole tiles of every column, if that is small enough; else some chunks are decoded twice.
Shape common_tile(const std::vector<Shape>& tiles, const Shape& shape) {
  Shape multiple(shape.size(), 1);
  Shape largest = multiple;
  std::uint64_t budget = layer_items;
  for (const Shape& tile : tiles) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      largest[axis] = std::min(shape[axis], std::max(largest[axis], tile[axis]));
      multiple[axis] = std::min(shape[axis], std::lcm(multiple[axis], tile[axis]));
    }
    budget = std::max(budget, volume(tile));
  }
  multiple[0] = largest[0];
  Shape common = volume(multiple) <= budget ? multiple : largest;
  // The deepest chunks stay decoded longest, so the cuts go between those where they can.
  const Shape& deepest = *std::ranges::max_element(tiles, {}, [](const Shape& tile) { return tile[0]; });
  while (volume(common) > crossed_layers * budget) {
    const auto room = [&](std::size_t axis) {
      return std::pair(divide_up(common[axis], deepest[axis]), common[axis]);
    };
    std::size_t widest = 1;
    for (std::size_t axis = 2; axis < shape.size(); ++axis)
      widest = room(axis) > room(widest) ? axis : widest;
    const std::uint64_t parts = divide_up(volume(common), crossed_layers * budget);
    common[widest] = divide_up(common[widest], parts);
  }
  return common;
}

/// Nothing if the items are best read in order, or have to be.
std::optional<Shape> pillar_shape(const std::vector<const Column*>& columns, const Shape& shape) {
  std::vector<Shape> tiles;
  for (const Column* column : columns) {
    const std::optional<Shape> tile = column->tile(shape);
    if (!tile) return std::nullopt;
    if (volume(*tile) > 1) tiles.push_back(*tile);
  }
  if (tiles.empty()) return std::nullopt;
  Shape pillar = common_tile(tiles, shape);
  if (tiles.size() < columns.size()) {
    std::uint64_t run = 1;
    for (std::size_t axis = shape.size(); axis-- > 1 && run < shortest_read; run *= pillar[axis]) {
      pillar[axis] = std::min(shape[axis], pillar[axis] * divide_up(shortest_read, run * pillar[axis]));
    }
  }
  pillar = grown(pillar, shape, block_items / 2);
  pillar[0] = shape[0];
  return pillar;
}

/// Blocks are a few rows deep, so that Fortran order is read by whole cache lines too.
Shape block_shape(const Shape& lengths, std::uint64_t items) {
  constexpr std::uint64_t depth = 16;
  Shape block = run_shape(lengths, items);
  if (block[0] >= std::min(depth, lengths[0])) return block;
  Shape row = lengths;
  row[0] = 1;
  block = run_shape(row, items / std::min(depth, lengths[0]));
  block[0] = std::min(depth, lengths[0]);
  return block;
}

/// A block that reached into two files would be copied. A reader has one open, so it would decode both again
/// too.
std::vector<std::uint64_t> seams_of(const std::vector<const Column*>& columns, const Shape& shape) {
  std::vector<std::uint64_t> seams{shape[0]};
  for (const Column* column : columns) {
    std::uint64_t items = 0;
    for (const Shape& file : column->file_shapes())
      seams.push_back((items += volume(file)) / (volume(shape) / shape[0]));
  }
  std::ranges::sort(seams);
  return seams;
}

}  // namespace

ItemWalk::ItemWalk(std::vector<const Column*> columns, bool in_order, const Ranks& ranks, unsigned threads)
    : columns_(std::move(columns)), threads_(threads), shape_{columns_.front()->size()}, pillar_(shape_) {
  if (shape_[0] == 0) return;
  for (const Column* column : columns_) {
    const Shape shape = squeezed(column->shape());
    grain_ = std::min(grain_, column->grain());
    if (in_order || shape.size() < 2) continue;
    if (const std::optional<Shape> pillar = pillar_shape(columns_, shape)) {
      shape_ = shape;
      pillar_ = *pillar;
    }
  }
  seams_ = seams_of(columns_, shape_);
  std::uint64_t positions = shape_[0];
  for (std::size_t axis = 1; axis < shape_.size(); ++axis)
    positions *= divide_up(shape_[axis], pillar_[axis]);
  const auto holder =
      std::ranges::find_if(columns_, [](const Column* column) { return column->held_items().has_value(); });
  const Range even = ranks.share(positions);
  share_ = holder != columns_.end() ? share_of(**holder, ranks)
                                    : Range{border_from(even.begin), border_from(even.end)};
  share_.begin = next_ = std::min(share_.begin, share_.end);
}

/// Where the columns' borders differ, that of the larger chunks mostly wins.
std::uint64_t ItemWalk::border_from(std::uint64_t position) const {
  const std::uint64_t row = position % shape_[0];
  const std::uint64_t row_items = volume(shape_) / shape_[0];
  std::uint64_t border = 0;
  for (const Column* column : columns_) border = std::max(border, column->next_border(row * row_items));
  return position - row + std::min(divide_up(border, row_items), shape_[0]);
}

/// The first of `positions` that lie in one pillar.
Box ItemWalk::box_at(Range positions) const {
  Box box{shape_, Shape(shape_.size()), pillar_};
  box.start[0] = positions.begin % shape_[0];
  box.lengths[0] = std::min(positions.size(), shape_[0] - box.start[0]);
  std::uint64_t pillar = positions.begin / shape_[0];
  for (std::size_t axis = shape_.size(); axis-- > 1;) {
    const std::uint64_t across = divide_up(shape_[axis], pillar_[axis]);
    box.start[axis] = pillar % across * pillar_[axis];
    box.lengths[axis] = std::min(pillar_[axis], shape_[axis] - box.start[axis]);
    pillar /= across;
  }
  return box;
}

std::uint64_t ItemWalk::size() const {
  std::uint64_t items = 0;
  for (Range rest = share_; rest.size() > 0;) {
    const Box box = box_at(rest);
    items += box.size();
    rest.begin += box.lengths[0];
  }
  return items;
}

/// Takes a part of what is left, so that tasks are few, and the last ones short enough to end together.
std::optional<Box> ItemWalk::take() {
  const std::scoped_lock lock(mutex_);
  if (next_ == share_.end || failed_) return std::nullopt;
  const std::uint64_t rest = share_.end - next_;
  const std::uint64_t fewest = divide_up(grain_, volume(pillar_) / pillar_[0]);
  const std::uint64_t wanted = std::min(rest, std::max(rest / (2 * std::uint64_t{threads_}), fewest));
  const Box box = box_at({next_, std::min(border_from(next_ + wanted), share_.end)});
  next_ += box.lengths[0];
  return box;
}

Range ItemWalk::next(Range& task) {
  if (const std::optional<Box> box = task.size() == 0 ? take() : std::nullopt)
    task = {box->start[0], box->start[0] + box->lengths[0]};
  const Range items{task.begin, std::min(task.end, task.begin + grain_)};
  task.begin = items.end;
  return items;
}

void ItemWalk::run(const std::function<void(const Box&)>& visit) {
  try {
    while (const std::optional<Box> task = take()) {
      const std::uint64_t end = task->start[0] + task->lengths[0];
      for (Box part = *task; part.start[0] < end; part.start[0] += part.lengths[0]) {
        part.lengths[0] = std::min(end, *std::ranges::upper_bound(seams_, part.start[0])) - part.start[0];
        for_each_piece(part, part.start, block_shape(part.lengths, grain_), [&](const Box& block) {
          if (!failed_) visit(block);
        });
      }
    }
  } catch (...) {
    failed_ = true;
    throw;
  }
}

}  // namespace clustcmp

#include "columns/box.hpp"

#include <algorithm>
#include <numeric>

namespace clustcmp {

std::uint64_t volume(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::uint64_t{1}, std::multiplies());
  return strides;
}

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::uint64_t length : shape) text += (text.empty() ? "" : " x ") + std::to_string(length);
  return text;
}

Shape run_shape(const Shape& array, std::uint64_t items) {
  Shape run(array.size());
  for (std::size_t axis = array.size(); axis-- > 0;) {
    run[axis] = std::max<std::uint64_t>(std::min(items, array[axis]), 1);
    items /= run[axis];
  }
  return run;
}

Shape grown(Shape tile, const Shape& array, std::uint64_t items) {
  for (std::size_t axis = array.size(); axis-- > 1 && volume(tile) < items;) {
    tile[axis] = std::min(array[axis], tile[axis] * ((items - 1) / volume(tile) + 1));
  }
  return tile;
}

Shape tile_seen_as(const Shape& tile, const Shape& array, const Shape& other) {
  return Box{array, Shape(array.size(), 0), tile}.seen_as(other).lengths;
}

std::uint64_t Box::item(std::uint64_t place) const {
  std::uint64_t number = 0;
  std::uint64_t stride = 1;
  for (std::size_t axis = array.size(); axis-- > 0;) {
    number += (start[axis] + place % lengths[axis]) * stride;
    place /= lengths[axis];
    stride *= array[axis];
  }
  return number;
}

Box Box::seen_as(const Shape& other) const {
  Box box{other, Shape(other.size(), 0), Shape(other.size(), 1)};
  std::size_t own = 0;
  for (std::size_t axis = 0; axis < other.size(); ++axis) {
    if (other[axis] == 1) continue;
    while (array[own] == 1) ++own;
    box.start[axis] = start[own];
    box.lengths[axis] = lengths[own++];
  }
  return box;
}

std::vector<Box> Box::boxes_in(const Shape& other) const {
  return array.size() == 1 ? boxes_of_run(other, start[0], lengths[0]) : std::vector{seen_as(other)};
}

std::vector<Box> boxes_of_run(const Shape& array, std::uint64_t first, std::uint64_t count) {
  const Shape strides = strides_of(array);
  std::vector<Box> boxes;
  while (count > 0) {
    Box box{array, Shape(array.size()), Shape(array.size())};
    for (std::size_t axis = 0; axis < array.size(); ++axis) {
      box.start[axis] = first / strides[axis] % array[axis];
      const std::uint64_t whole_steps = first % strides[axis] == 0 ? count / strides[axis] : 0;
      box.lengths[axis] = std::clamp<std::uint64_t>(whole_steps, 1, array[axis] - box.start[axis]);
    }
    first += box.size();
    count -= box.size();
    boxes.push_back(std::move(box));
  }
  return boxes;
}

void for_each_piece(const Box& box, const Shape& origin, const Shape& cell,
                    const std::function<void(const Box&)>& visit) {
  if (box.size() == 0) return;
  Box piece = box;
  const auto end = [&](std::size_t axis) { return box.start[axis] + box.lengths[axis]; };
  const auto move_to = [&](std::size_t axis, std::uint64_t start) {
    piece.start[axis] = start;
    piece.lengths[axis] = std::min(cell[axis] - (start - origin[axis]) % cell[axis], end(axis) - start);
  };
  const auto advance = [&] {
    for (std::size_t axis = cell.size(); axis-- > 0;) {
      const std::uint64_t next = piece.start[axis] + piece.lengths[axis];
      move_to(axis, next < end(axis) ? next : box.start[axis]);
      if (next < end(axis)) return true;
    }
    return false;
  };
  for (std::size_t axis = 0; axis < cell.size(); ++axis) move_to(axis, box.start[axis]);
  do visit(piece);
  while (advance());
}

}  // namespace clustcmp

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "clustcmp/core/base/range.hpp"

namespace clustcmp {

/// A length, or a place, per dimension.
using Shape = std::vector<std::uint64_t>;

[[nodiscard]] std::uint64_t volume(const Shape& shape);
/// Without the dimensions of length 1.
[[nodiscard]] Shape squeezed(Shape shape);
/// The distance between neighbours along each dimension, in C order.
[[nodiscard]] Shape strides_of(const Shape& shape);
/// As in "50 x 100 x 200".
[[nodiscard]] std::string shape_text(const Shape& shape);

/// The largest piece of `array` that holds consecutive items, and at most `items` of them (at least one).
[[nodiscard]] Shape run_shape(const Shape& array, std::uint64_t items);
/// Repeats `tile` along the last dimensions of `array`, but not the first, until it holds `items`.
[[nodiscard]] Shape grown(Shape tile, const Shape& array, std::uint64_t items);
/// A tile of `array`, in another array whose shape differs only by dimensions of length 1.
[[nodiscard]] Shape tile_seen_as(const Shape& tile, const Shape& array, const Shape& other);

/// A rectangular part of an array. Its items, like the array's, are taken in C order.
struct Box {
  Shape array;
  Shape start;
  Shape lengths;

  [[nodiscard]] std::uint64_t size() const { return volume(lengths); }
  /// The number in the array of the box's item at `place`.
  [[nodiscard]] std::uint64_t item(std::uint64_t place) const;
  /// The items of a flat box.
  [[nodiscard]] Range run() const { return {item(0), item(0) + size()}; }
  /// The same items in an array whose shape differs only by dimensions of length 1.
  [[nodiscard]] Box seen_as(const Shape& other) const;
  /// As seen_as, but a flat box may be of an array of any shape, in which it takes several boxes.
  [[nodiscard]] std::vector<Box> boxes_in(const Shape& other) const;
};

/// Consecutive items, as a box in an array that is seen as flat.
[[nodiscard]] inline Box flat_box(std::uint64_t array_size, std::uint64_t first, std::uint64_t count) {
  return {{array_size}, {first}, {count}};
}

/// The fewest boxes that hold `count` consecutive items of `array`, in order.
[[nodiscard]] std::vector<Box> boxes_of_run(const Shape& array, std::uint64_t first, std::uint64_t count);

/// Cuts `box` along a grid of cells of shape `cell` that begins at `origin`, and visits the pieces in C
/// order.
void for_each_piece(const Box& box, const Shape& origin, const Shape& cell,
                    const std::function<void(const Box&)>& visit);

}  // namespace clustcmp

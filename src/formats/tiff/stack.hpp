#pragma once

#include "columns/box.hpp"

namespace clustcmp {

/// What the first page's description says of the pages.
struct Stack {
  Shape shape;                       // the dimensions above a page, without those of length 1
  std::vector<std::uint64_t> order;  // the page of each plane, in C order; empty if they are in order
  bool may_go_on = false;            // in other files
  bool is_from_array = false;        // tifffile chose the layout from an array's shape
  bool is_one_of_several = false;    // the description goes on to other images
};

/// True if tifffile wrote this page's header alone for a whole stack.
[[nodiscard]] bool stands_for_stack(std::string_view description);

/// Follows tifffile's, ImageJ's and OME's descriptions. `page` is the shape of one page's samples, of which
/// `channels` go together, and `pages` is how many there are.
[[nodiscard]] Stack described_stack(std::string_view description, const Shape& page, std::uint64_t channels,
                                    std::uint64_t pages);

}  // namespace clustcmp

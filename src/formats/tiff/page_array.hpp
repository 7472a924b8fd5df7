#pragma once

#include "columns/stored_array.hpp"
#include "formats/tiff/tiff_file.hpp"

namespace clustcmp {

/// Pages of a file that are laid out alike.
struct Pages {
  std::filesystem::path file;
  std::vector<std::uint64_t> places;  // for TiffFile::go_to
  Shape stack;                        // the dimensions that they fill
  PageLayout layout;
  bool has_colours = false;  // a pixel is one label; otherwise its samples are a dimension
};

/// A page's dimensions, with the samples first or last as they are stored.
[[nodiscard]] Shape page_shape(const PageLayout& layout, bool has_colours);

/// Throws Error for samples that are no labels, and for pieces past the limit.
[[nodiscard]] StoredArray page_array(Pages pages, InputFiles& inputs);

}  // namespace clustcmp

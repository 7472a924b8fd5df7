#pragma once

#include "formats/files/colours.hpp"
#include "formats/tree/shards.hpp"

// How an image stores its labels, for PNG and TIFF.

namespace clustcmp {

/// Images that differ in this give one colour different labels. Alpha leaves those of RGB alone.
[[nodiscard]] std::string encoding_name(const Colours& pixel);

/// A file's mark. `palette` has the red, green and blue byte of each index.
[[nodiscard]] std::string encoding_mark(const std::string& name, const std::string& palette = {});

/// Refuses the slices of a volume if a label would mean one thing here and another there. A palette may be
/// the start of another.
[[nodiscard]] CheckMarks same_encoding(const Opening& opening);

}  // namespace clustcmp

#pragma once

#include "formats/zarr/layout.hpp"

namespace clustcmp::zarr {

/// The array whose chunks are in `directory`. A reader opens a file only when it needs a chunk of it.
[[nodiscard]] StoredArray chunked_array(Layout layout, const std::filesystem::path& directory,
                                        InputFiles& inputs);

}  // namespace clustcmp::zarr

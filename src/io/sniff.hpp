#pragma once

#include <filesystem>

#include "clustcmp/io/source.hpp"

namespace clustcmp {

/// Tells a file's format from its first bytes, and leaves a pipe untouched. Throws Error, with the way
/// out, for a format that we do not read.
[[nodiscard]] Format sniff_format(const std::filesystem::path& path);

/// Throws Error if the directory is a Zarr store.
void refuse_zarr(const std::filesystem::path& directory);

}  // namespace clustcmp

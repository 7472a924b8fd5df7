#pragma once

#include <filesystem>
#include <memory>

#include "io/input_file.hpp"

namespace clustcmp {

/// The file itself if it is plain text on disk. Of a pipe, gzip or UTF-16, a temporary copy that is.
[[nodiscard]] std::shared_ptr<const InputFile> open_as_plain_text(const std::filesystem::path& path);

}  // namespace clustcmp

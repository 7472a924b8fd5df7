#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clustcmp {

enum class Format {
  hdf5,  // AnnData and loom too
  npy,
  text,  // gzipped or not; a pipe is taken to be text
};

/// A `PATH[:NAME]` from the command line, with its files found.
struct Source {
  std::string argument;                      // as typed
  std::vector<std::filesystem::path> files;  // in natural order; at least one
  std::optional<std::string> name;
  Format format = Format::hdf5;
};

/// Throws Error if nothing is at the path, or its files are of a format that we do not read.
[[nodiscard]] Source find_source(const std::string& argument);

}  // namespace clustcmp

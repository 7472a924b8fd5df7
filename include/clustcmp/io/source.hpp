#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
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

/// True if `argument` names a pipe or a device, which only one process can read, and only once.
[[nodiscard]] bool is_stream(const std::string& argument);

/// The order in which part-2 comes before part-10.
[[nodiscard]] bool naturally_before(std::string_view left, std::string_view right);

}  // namespace clustcmp

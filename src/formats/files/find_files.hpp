#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {

/// A `PATH[:NAME]`, with its files found.
struct FoundFiles {
  std::string path;
  std::optional<std::string> name;
  std::vector<std::filesystem::path> files;  // in natural order; at least one
};

class NoSuchFile : public Error {
 public:
  using Error::Error;
};

/// Throws NoSuchFile if nothing is at the path.
[[nodiscard]] FoundFiles find_files(const std::string& argument);

[[nodiscard]] bool same_files(const std::vector<std::filesystem::path>& left,
                              const std::vector<std::filesystem::path>& right);

}  // namespace clustcmp

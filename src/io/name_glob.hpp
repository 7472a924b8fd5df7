#pragma once

#include <fnmatch.h>

#include <string>

namespace clustcmp {

[[nodiscard]] inline bool is_name_glob(const std::string& name) {
  return name.find_first_of("*?[") != std::string::npos;
}

[[nodiscard]] inline bool matches_glob(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace clustcmp

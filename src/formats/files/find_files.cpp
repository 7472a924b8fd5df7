#include "formats/files/find_files.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <span>

#include "clustcmp/core/base/error.hpp"
#include "formats/files/output_file.hpp"
#include "formats/files/partitions.hpp"
#include "formats/format.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// Unfinished outputs, editors' copies, and the hidden files, marks and summaries that other tools leave.
bool is_passed_over(const fs::path& path) {
  const std::string name = path.filename();
  return is_temporary(path) || name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         name.ends_with(".tmp") || name == "_SUCCESS" || name == "_metadata" || name == "_common_metadata" ||
         name.starts_with("_committed_") || name.starts_with("_started_") || name.ends_with("_$folder$");
}

std::vector<fs::path> glob_matches(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(paths, is_passed_over);
  return paths;
}

std::vector<fs::path> paths_at(const std::string& path) {
  std::error_code failure;
  if (fs::exists(path, failure)) return {path};
  if (failure == std::errc::permission_denied) {
    throw Error(fmt::format("cannot open {}: {}", path, failure.message()));
  }
  if (path == "-") return {"/dev/stdin"};
  return glob_matches(path);
}

/// Finds the longest prefix that names files or directories.
FoundFiles split_source(const std::string& argument) {
  for (std::size_t end = argument.size(); end != 0 && end != std::string::npos;
       end = argument.rfind(':', end - 1)) {
    FoundFiles found{.path = argument.substr(0, end)};
    found.files = paths_at(found.path);
    if (end + 1 < argument.size()) found.name = argument.substr(end + 1);
    if (!found.files.empty()) return found;
  }
  const std::string path = argument.substr(0, argument.rfind(':'));
  if (path.empty())
    throw Error(fmt::format("the source '{}' has no path; write it as PATH[:NAME]", argument));
  if (is_glob(path)) throw NoSuchFile(fmt::format("no file matches {}", path));
  throw NoSuchFile(fmt::format("cannot open {}: no such file or directory", path));
}

/// Adds a directory's files to `own`, and those of its partitions, at any depth, to `below`.
void list_files(const fs::path& directory, std::vector<fs::path>& own, std::vector<fs::path>& below) {
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, failure)) {
    std::error_code found_when_read;
    if (!entry.is_directory(found_when_read)) {
      if (!is_passed_over(entry)) own.push_back(entry);
    } else if (partition_of(entry.path().filename())) {
      list_files(entry, below, below);
    }
  }
  if (failure) throw Error(fmt::format("cannot open {}: {}", directory.string(), failure.message()));
}

bool may_be_in_partition(const fs::path& file) {
  try {
    InputFiles looked_at;
    return format_of(file, looked_at).has_partitions;
  } catch (const Error&) {
    return false;  // runs that are kept in folders such as k=3 may hold anything
  }
}

void add_directory(const fs::path& directory, std::vector<fs::path>& files) {
  if (format_of_directory(directory) != nullptr) return files.push_back(directory);
  const std::size_t before = files.size();
  std::vector<fs::path> below;
  list_files(directory, files, below);
  const bool takes_partitions = files.size() == before ? std::ranges::any_of(below, may_be_in_partition)
                                                       : !below.empty() && may_be_in_partition(files.back());
  if (takes_partitions) files.insert(files.end(), below.begin(), below.end());
  if (files.size() > before) return;
  check_all_files_live({&directory, 1});
  throw Error(fmt::format("the directory {} holds no files", directory.string()));
}

}  // namespace

FoundFiles find_files(const std::string& argument) {
  FoundFiles found = split_source(argument);
  std::vector<fs::path> files;
  for (const fs::path& path : found.files) {
    std::error_code found_when_read;
    if (fs::is_directory(path, found_when_read)) {
      add_directory(path, files);
    } else {
      files.push_back(path);
    }
  }
  std::ranges::sort(files, naturally_before, &fs::path::native);
  found.files = std::move(files);
  return found;
}

bool same_files(const std::vector<fs::path>& left, const std::vector<fs::path>& right) {
  return std::ranges::equal(left, right, [](const fs::path& a, const fs::path& b) {
    std::error_code not_comparable;
    return a == b || fs::equivalent(a, b, not_comparable);
  });
}

}  // namespace clustcmp

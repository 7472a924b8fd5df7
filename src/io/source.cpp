#include "clustcmp/io/source.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <span>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/io/output_file.hpp"
#include "io/sniff.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// Unfinished outputs, editors' copies, and the hidden files and empty marks that other tools leave.
bool is_passed_over(const fs::path& path) {
  const std::string name = path.filename();
  return is_temporary(path) || name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         name.ends_with(".tmp") || name == "_SUCCESS";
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
Source split(const std::string& argument) {
  for (std::size_t end = argument.size(); end != 0 && end != std::string::npos;
       end = argument.rfind(':', end - 1)) {
    Source source{argument, paths_at(argument.substr(0, end))};
    if (end + 1 < argument.size()) source.name = argument.substr(end + 1);
    if (!source.files.empty()) return source;
  }
  const std::string path = argument.substr(0, argument.rfind(':'));
  if (path.empty())
    throw Error(fmt::format("the source '{}' has no path; write it as PATH[:NAME]", argument));
  if (path.find_first_of("*?[") != std::string::npos) throw Error(fmt::format("no file matches {}", path));
  throw Error(fmt::format("cannot open {}: no such file or directory", path));
}

void add_directory(const fs::path& directory, std::vector<fs::path>& files) {
  refuse_zarr(directory);
  const std::size_t before = files.size();
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, failure)) {
    std::error_code found_when_read;
    if (!is_passed_over(entry) && !entry.is_directory(found_when_read)) files.push_back(entry);
  }
  if (failure) throw Error(fmt::format("cannot open {}: {}", directory.string(), failure.message()));
  if (files.size() == before) throw Error(fmt::format("the directory {} holds no files", directory.string()));
}

/// Cuts a run of digits, less its leading zeros, off the front of `text`.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering natural_order(std::string_view left, std::string_view right) {
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  while (!left.empty() && !right.empty()) {
    if (is_digit(left.front()) && is_digit(right.front())) {
      const std::string_view a = take_number(left);
      const std::string_view b = take_number(right);
      if (a != b) return std::pair(a.size(), a) <=> std::pair(b.size(), b);
    } else if (left.front() == right.front()) {
      left.remove_prefix(1);
      right.remove_prefix(1);
    } else {
      break;
    }
  }
  return left <=> right;
}

}  // namespace

bool naturally_before(std::string_view left, std::string_view right) {
  const std::strong_ordering order = natural_order(left, right);
  return std::is_eq(order) ? left < right : std::is_lt(order);
}

Source find_source(const std::string& argument) {
  Source source = split(argument);
  std::vector<fs::path> files;
  for (const fs::path& path : source.files) {
    std::error_code found_when_read;
    fs::is_directory(path, found_when_read) ? add_directory(path, files) : files.push_back(path);
  }
  std::ranges::sort(files, naturally_before, &fs::path::native);
  source.files = std::move(files);
  source.format = sniff_format(source.files.front());
  for (const fs::path& file : std::span(source.files).subspan(1)) {
    if (sniff_format(file) == source.format) continue;
    throw Error(
        fmt::format("{} and {} differ in format; choose the files with a quoted glob, as in 'run/*.h5'",
                    source.files.front().string(), file.string()));
  }
  return source;
}

bool is_stream(const std::string& argument) {
  return std::ranges::any_of(split(argument).files, [](const fs::path& path) {
    std::error_code found_when_read;
    return fs::is_other(path, found_when_read);
  });
}

}  // namespace clustcmp

#include "plan/by_file.hpp"

#include <fmt/format.h>

#include <set>

namespace clustcmp {
namespace {

using Files = std::span<const std::filesystem::path>;

/// What is left of each file in a column, which may be a slice that keeps the first dimension whole.
std::vector<Shape> shapes_in(const Column& column, Files files, const Wording& wording) {
  std::vector<Shape> shapes = files.size() == 1 ? std::vector<Shape>{column.shape()} : column.file_shapes();
  std::uint64_t items = 0;
  std::uint64_t rows = 0;
  for (const Shape& shape : shapes) {
    items += volume(shape);
    rows += shape.front();
  }
  if (shapes.size() != files.size() || (items != column.size() && rows != column.shape().front())) {
    throw Error(
        fmt::format("{} cannot tell which of the items of {} are in which file, as one is empty or lists "
                    "clusters, or a slice cuts the first dimension",
                    wording.option("by-file"), column.description()));
  }
  for (Shape& shape : shapes) {
    if (items == column.size()) break;
    shape.resize(1);
    shape.insert(shape.end(), column.shape().begin() + 1, column.shape().end());
  }
  return shapes;
}

/// A name that both sides have in different places shows that a file is missing on each.
void check_names_line_up(Files left, Files right) {
  std::map<std::filesystem::path, std::size_t> places;
  for (std::size_t file = 0; file < right.size(); ++file) places.emplace(right[file].stem(), file);
  for (std::size_t file = 0; file < left.size(); ++file) {
    const auto twin = places.find(left[file].stem());
    if (twin == places.end() || right[file].stem() == left[file].stem()) continue;
    throw Error(fmt::format("{} would be paired with {} and not with {}; give both sides the same files",
                            left[file].string(), right[file].string(), right[twin->second].string()));
  }
}

}  // namespace

PlannedFiles pair_files(const std::array<ColumnPtr, 2>& sides, const std::array<Files, 2>& files,
                        bool by_position, const Wording& wording) {
  if (files[0].empty() || files[1].empty())
    throw Error(fmt::format("{} needs files on both sides; for labels in memory, give {}",
                            wording.option("by-file"), wording.option("by")));
  if (files[0].size() != files[1].size()) {
    throw Error(fmt::format("{} pairs the files one to one, but {} has {} and {} has {}",
                            wording.option("by-file"), sides[0]->description(), files[0].size(),
                            sides[1]->description(), files[1].size()));
  }
  check_names_line_up(files[0], files[1]);
  PlannedFiles planned{{},
                       {shapes_in(*sides[0], files[0], wording), shapes_in(*sides[1], files[1], wording)}};
  std::set<std::filesystem::path> names;
  for (const std::filesystem::path& file : files[0]) names.insert(file.filename());
  for (std::size_t file = 0; file < files[0].size(); ++file) {
    planned.names.push_back(names.size() == files[0].size() ? files[0][file].filename() : files[0][file]);
    const std::array shapes{squeezed(planned.shapes[0][file]), squeezed(planned.shapes[1][file])};
    const bool one_is_flat = std::min(shapes[0].size(), shapes[1].size()) <= 1;
    if (!by_position || shapes[0] == shapes[1] || (one_is_flat && volume(shapes[0]) == volume(shapes[1])))
      continue;
    throw Error(fmt::format("{} has the shape {}, but {} has the shape {}", files[0][file].string(),
                            shape_text(shapes[0]), files[1][file].string(), shape_text(shapes[1])));
  }
  return planned;
}

}  // namespace clustcmp

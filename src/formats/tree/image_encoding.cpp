#include "formats/tree/image_encoding.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clustcmp {
namespace {

void check_slices(std::span<const std::filesystem::path> files, std::span<const std::string> marks) {
  constexpr std::size_t colour_bytes = 3;
  const auto encoding = [](std::string_view mark) { return mark.substr(0, mark.find('\n')); };
  std::string_view longest = marks.front();
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::string_view mark = marks[file];
    const auto [own, shared] = std::ranges::mismatch(mark, longest);
    if (shared == longest.end()) longest = mark;
    if (own == mark.end() || longest == mark) continue;
    const std::string problem =
        encoding(mark) != encoding(longest)
            ? fmt::format("has {}, but the slices before it have {}", encoding(mark), encoding(longest))
            : fmt::format("gives the palette's index {} another colour than the slices before it",
                          (own - mark.begin() - encoding(mark).size() - 1) / colour_bytes);
    throw Error(fmt::format(
        "{} {}; save all as RGB if the colours are the labels, or all as grey if the stored numbers are",
        files[file].string(), problem));
  }
}

}  // namespace

std::string encoding_name(const Colours& pixel) {
  return fmt::format("{}-bit {}", 8 * pixel.sample_bytes, pixel.channels == 2 ? "grey with alpha" : "RGB");
}

std::string encoding_mark(const std::string& name, const std::string& palette) {
  return name + '\n' + palette;
}

CheckMarks same_encoding(const Opening& opening) {
  if (opening.options.by_file) return {};  // labels are local to their file
  return std::bind_front(check_slices, opening.files);
}

}  // namespace clustcmp

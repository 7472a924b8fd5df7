#include "formats/tiff/tiff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/files/raw_array.hpp"
#include "formats/tiff/page_array.hpp"
#include "formats/tiff/stack.hpp"
#include "formats/tree/image_encoding.hpp"
#include "formats/tree/tree_store.hpp"

namespace clustcmp {
namespace {

/// The ways to see a file. The first needs no name, and the others settle what it finds unclear.
constexpr std::array<std::string_view, 4> views{"/image", "/colours", "/channels", "/largest"};
enum class View { image, colours, channels, largest };

/// Makes an array of one file's pages.
class TiffReading {
 public:
  TiffReading(const std::filesystem::path& path, View view, InputFiles& inputs)
      : view_(view), inputs_(inputs), file_(inputs.open(path)), name_(path.string()), pages_{path} {}

  /// With `is_slice`, a lone page has a first dimension too, along which files stack. It adds the
  /// name of its encoding to `encodings`.
  [[nodiscard]] StoredArray array(bool is_slice, std::string& encodings) && {
    find_pages();
    const PageLayout& layout = pages_.layout;
    const std::uint64_t count = pages_.places.size();
    const Stack stack =
        described_stack(file_.description(), page_shape(layout, false), layout.samples, count);
    ArrayHeader{name_, stack.shape, {.size = 1}}.check_limits();
    pages_.has_colours = has_colours(stack);
    encodings += encodings.empty() ? "" : " and ";
    encodings += pages_.has_colours ? encoding_name(layout.colours()) : "plain numbers";
    const std::uint64_t described = volume(stack.shape);
    if (stack.is_one_of_several && count > described) refuse_series();
    const bool lacks_pages = described > count && !stack.may_go_on;
    pages_.stack = described == count || lacks_pages ? stack.shape : squeezed({count});
    if (is_slice && pages_.stack.empty()) pages_.stack = {1};
    if (lacks_pages) return without_page_headers(described);
    const std::vector<std::uint64_t> places = pages_.places;
    std::ranges::transform(stack.order, pages_.places.begin(),
                           [&](std::uint64_t page) { return places[page]; });
    return page_array(std::move(pages_), inputs_);
  }

 private:
  /// Leaves the file at the first page that it takes.
  void find_pages() {
    const auto area = [](const PageLayout& page) { return std::uint64_t{page.height} * page.width; };
    bool has_stack_in_page = false;
    do {
      if (file_.is_thumbnail_or_mask()) continue;
      const PageLayout layout = file_.layout();
      if (view_ == View::largest && area(layout) < area(pages_.layout)) continue;
      if (view_ == View::largest && area(layout) > area(pages_.layout)) pages_.places.clear();
      if (pages_.places.empty()) pages_.layout = layout;
      if (layout != pages_.layout) refuse_page(layout, area(layout) != area(pages_.layout));
      file_.check_readable();
      has_stack_in_page =
          (has_stack_in_page && !pages_.places.empty()) || stands_for_stack(file_.description());
      pages_.places.push_back(file_.page());
    } while (file_.next_page());
    if (pages_.places.empty()) throw Error(name_ + " holds only thumbnails; save the labels as its pages");
    if (has_stack_in_page && pages_.places.size() > 1) refuse_series();
    file_.go_to(pages_.places.front());
  }

  [[noreturn]] void refuse_series() const {
    throw Error(name_ +
                " holds several series of images; save each in a file of its own, such as the array that "
                "tifffile.imread(path, series=0) gives");
  }

  [[noreturn]] void refuse_page(const PageLayout& other, bool differs_in_size) const {
    if (!differs_in_size)
      throw Error(name_ + " has pages that differ in type or layout; save each array in a file of its own");
    throw Error(
        fmt::format("{0} has pages of {1} x {2} and of {3} x {4} pixels; give {0}:largest if the smaller are "
                    "a pyramid or thumbnails, or save each image in a file of its own",
                    name_, pages_.layout.height, pages_.layout.width, other.height, other.width));
  }

  [[nodiscard]] bool has_colours(const Stack& stack) const {
    const PageLayout& layout = pages_.layout;
    const bool can_pack = layout.samples > 1 && layout.samples <= 4 &&
                          (layout.bits == 8 || layout.bits == 16) &&
                          layout.sample_format == SAMPLEFORMAT_UINT;
    if (view_ == View::colours && !can_pack)
      throw Error(name_ + " has no colours, which are 2 to 4 unsigned samples of 8 or 16 bits");
    if (view_ == View::colours || view_ == View::channels || layout.samples == 1)
      return view_ == View::colours;
    // Unless it is told otherwise, tifffile saves a stack of three or four slices as planes of RGB.
    const bool may_be_slices = layout.is_planar && stack.is_from_array;
    if (layout.is_rgb && can_pack && !may_be_slices) return true;
    if (may_be_slices && !(layout.is_rgb && can_pack)) return false;
    throw Error(fmt::format(
        "{0} has {1} samples a pixel; give {0}:channels if each is a label, as in a stack of slices, or {2}",
        name_, layout.samples,
        can_pack ? name_ + ":colours if together they are one" : "make one integer of them"));
  }

  /// Past 4 GB, ImageJ writes the first page's header alone, and all the pages after it.
  [[nodiscard]] StoredArray without_page_headers(std::uint64_t described) const {
    const std::optional<std::uint64_t> offset = file_.raw_offset();
    const PageLayout& layout = pages_.layout;
    if (pages_.places.size() > 1 || !offset || layout.is_tiled || layout.bits % 8 != 0 ||
        pages_.has_colours) {
      throw Error(fmt::format("{} is truncated: its description claims {} pages, but it holds {}", name_,
                              described, pages_.places.size()));
    }
    ArrayHeader header = page_array(pages_, inputs_);
    header.element.swapped = file_.is_swapped();
    return contiguous_array(header, {inputs_, pages_.file, *offset});
  }

  View view_;
  InputFiles& inputs_;
  TiffFile file_;
  std::string name_;
  Pages pages_;
};

class TiffTree final : public Tree {
 public:
  TiffTree(std::filesystem::path file, InputFiles& inputs, bool is_slice)
      : file_(std::move(file)), inputs_(inputs), is_slice_(is_slice) {}

  Kind kind(const std::string& path) const override {
    return std::ranges::count(views, path) > 0 ? Kind::array : Kind::absent;
  }
  std::vector<std::string> children(const std::string& /*path*/, bool /*nested*/) const override {
    return {std::string(views.front().substr(1))};
  }
  ColumnPtr array(const std::string& path, const std::string& /*description*/) const override {
    const auto view = static_cast<View>(std::ranges::find(views, path) - views.begin());
    return array_column(TiffReading(file_, view, inputs_).array(is_slice_, encodings_));
  }
  std::string mark() const override { return encoding_mark(encodings_); }

 private:
  std::filesystem::path file_;
  InputFiles& inputs_;
  bool is_slice_;
  mutable std::string encodings_;
};

bool is_tiff(const InputFile& /*file*/, std::string_view head) {
  using namespace std::string_view_literals;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, head.substr(0, 4)) > 0;
}

StorePtr open_tiff(const Opening& opening) {
  const auto open = [&inputs = opening.inputs,
                     is_slice = opening.files.size() > 1](const std::filesystem::path& file) {
    return std::make_unique<TiffTree>(file, inputs, is_slice);
  };
  return tree_store(opening, open, same_encoding(opening));
}

}  // namespace

Format tiff_format() { return {"TIFF", is_tiff, open_tiff}; }

}  // namespace clustcmp

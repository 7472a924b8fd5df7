#include "formats/tiff/stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <numeric>

namespace clustcmp {
namespace {

/// The text after `key`, or none.
std::string_view after(std::string_view text, std::string_view key) {
  const std::size_t place = text.find(key);
  return place == std::string_view::npos ? std::string_view() : text.substr(place + key.size());
}

std::uint64_t number_after(std::string_view text, std::string_view key, std::uint64_t otherwise) {
  const std::string_view digits = after(text, key);
  std::from_chars(digits.data(), digits.data() + digits.size(), otherwise);
  return otherwise;
}

/// As in {"shape": [31, 61, 57]}.
Stack tifffile_stack(std::string_view description, const Shape& page) {
  const auto json = nlohmann::json::parse(description, nullptr, false);
  const auto lengths = json.find("shape");
  if (lengths == json.end() || !lengths->is_array() ||
      !std::all_of(lengths->begin(), lengths->end(), std::mem_fn(&nlohmann::json::is_number_unsigned)))
    return {};
  Shape shape = squeezed(lengths->get<Shape>());
  const Shape last = squeezed(page);
  if (std::mismatch(last.rbegin(), last.rend(), shape.rbegin(), shape.rend()).first != last.rend()) return {};
  shape.resize(shape.size() - last.size());
  return {.shape = shape, .is_from_array = true};
}

Stack imagej_stack(std::string_view description) {
  const auto length = [&](std::string_view key) { return number_after(description, key, 1); };
  const Shape shape{length("\nframes="), length("\nslices="), length("\nchannels=")};
  return {squeezed(volume(shape) == 1 ? Shape{length("\nimages=")} : shape)};
}

/// XML allows any white space before an attribute, and either quote around its value.
std::string with_plain_attributes(std::string xml) {
  for (const char space : {'\n', '\r', '\t'}) std::ranges::replace(xml, space, ' ');
  std::ranges::replace(xml, '\'', '"');
  const auto are_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
  xml.erase(std::unique(xml.begin(), xml.end(), are_spaces), xml.end());
  return xml;
}

/// OME's XML gives the first image's dimensions, and may put each plane in any page.
Stack ome_stack(std::string_view description, std::uint64_t channels, std::uint64_t pages) {
  // The space stays, as it tells SizeZ from PhysicalSizeZ.
  std::string_view pixels = description.substr(std::min(description.find("Pixels "), description.size()));
  pixels = pixels.substr(0, pixels.find("Pixels>"));
  constexpr std::size_t outer_axes = 3;
  std::string axes(after(pixels, "DimensionOrder=\"XY").substr(0, outer_axes));
  std::ranges::reverse(axes);
  Shape shape;
  for (const char axis : axes)
    shape.push_back(number_after(pixels, fmt::format(" Size{}=\"", axis), 1) / (axis == 'C' ? channels : 1));
  Stack stack{.shape = squeezed(shape), .may_go_on = !after(description, "UUID FileName").empty()};
  stack.is_one_of_several = !after(after(description, "DimensionOrder="), "DimensionOrder=").empty();
  if (volume(shape) != pages) return stack;

  stack.order.resize(pages);
  std::iota(stack.order.begin(), stack.order.end(), 0);
  while (!(pixels = after(pixels, "TiffData ")).empty()) {
    const std::string_view tag = pixels.substr(0, pixels.find('>'));
    std::uint64_t plane = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      plane = plane * shape[axis] + number_after(tag, fmt::format("First{}=\"", axes[axis]), 0);
    std::uint64_t page = number_after(tag, "IFD=\"", 0);
    for (auto left = number_after(tag, "PlaneCount=\"", 1); left > 0 && std::max(plane, page) < pages; --left)
      stack.order[plane++] = page++;
  }
  return stack;
}

}  // namespace

bool stands_for_stack(std::string_view description) {
  return description.starts_with('{') && after(description, "\"truncated\": ").starts_with("true");
}

Stack described_stack(std::string_view description, const Shape& page, std::uint64_t channels,
                      std::uint64_t pages) {
  if (description.starts_with('{')) return tifffile_stack(description, page);
  if (description.starts_with("ImageJ=")) return imagej_stack(description);
  if (after(description, "OME").empty()) return {};
  return ome_stack(with_plain_attributes(std::string(description)), channels, pages);
}

}  // namespace clustcmp

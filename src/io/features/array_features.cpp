#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/array_source.hpp"
#include "io/features/feature_rows.hpp"

namespace clustcmp {
namespace {

/// Reads the elements of several arrays as one run.
class StackReader {
 public:
  explicit StackReader(std::shared_ptr<const std::vector<StoredArray>> arrays) : arrays_(std::move(arrays)) {}

  void read(std::uint64_t first, std::span<double> values) {
    for (const StoredArray& array : *arrays_) {
      const std::uint64_t size = volume(array.shape);
      const std::uint64_t skipped = std::min(first, size);
      const std::uint64_t taken = std::min<std::uint64_t>(values.size(), size - skipped);
      first -= skipped;
      if (taken == 0) continue;
      if (std::exchange(open_, &array) != &array) reader_ = array.reader();
      ElementDecoder(array.element).reals(reader_->read(flat_box(size, skipped, taken)), values.first(taken));
      values = values.subspan(taken);
    }
  }

 private:
  std::shared_ptr<const std::vector<StoredArray>> arrays_;
  const StoredArray* open_ = nullptr;
  std::shared_ptr<ArrayReader> reader_;
};

std::size_t width_of(const StoredArray& array) {
  return volume({array.shape.begin() + 1, array.shape.end()});
}

}  // namespace

void FeatureRows::check_finite(std::uint64_t row, std::span<const double> values) const {
  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  throw Error(fmt::format("{}: feature {} of item {} (both from 1) is {}; fill it in, or leave the item out",
                          description, bad - values.begin() + 1, row + 1,
                          std::isnan(*bad) ? "missing" : "infinite"));
}

FeatureRows array_features(const Source& source) {
  const auto arrays = std::make_shared<const std::vector<StoredArray>>(open_stored_arrays(source));
  FeatureRows features{source.argument, 0, width_of(arrays->front())};
  for (const StoredArray& array : *arrays) {
    if (array.element.is_text() || width_of(array) == 0)
      throw Error(array.description + " holds no numbers, so it cannot give features");
    if (width_of(array) != features.width) {
      throw Error(fmt::format("{} has {} features an item, but {} has {}", arrays->front().description,
                              features.width, array.description, width_of(array)));
    }
    features.size += array.shape[0];
  }
  features.reader = [arrays, width = features.width] {
    return [stack = StackReader(arrays), width](std::uint64_t first, std::span<double> values) mutable {
      stack.read(first * width, values);
    };
  };
  return features;
}

}  // namespace clustcmp

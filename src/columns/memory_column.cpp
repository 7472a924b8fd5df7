#include "columns/memory_column.hpp"

#include <numeric>

#include "columns/strided_copy.hpp"

namespace clustcmp {
namespace {

struct MemoryLayout {
  const std::byte* data;
  Shape shape;
  Shape strides;
  ElementType element;
};

/// Merges the neighbouring dimensions that one stride runs through.
void merge_dimensions(Shape& shape, Shape& strides) {
  for (std::size_t axis = shape.size(); axis-- > 1;) {
    if (shape[axis] == 1) {
      strides[axis] = strides[axis - 1];
    } else if (shape[axis - 1] != 1 && strides[axis - 1] != strides[axis] * shape[axis]) {
      continue;
    }
    shape[axis] *= shape[axis - 1];
    for (Shape* list : {&shape, &strides}) list->erase(list->begin() + static_cast<std::ptrdiff_t>(axis) - 1);
  }
}

class MemoryReader final : public ArrayReader {
 public:
  explicit MemoryReader(const MemoryLayout& array) : array_(array) {}

  std::span<const std::byte> read(const Box& box) override {
    const std::size_t bytes = box.size() * array_.element.size;
    const std::uint64_t first = box.item(0);
    const bool is_run = box.item(box.size() - 1) - first + 1 == box.size();
    if (is_run && is_in_place()) return {array_.data + first * array_.element.size, bytes};
    gathered_.resize(bytes);
    std::byte* to = gathered_.data();
    // Unless the box is one run, each of its lines is.
    for_each_piece(box, box.start, run_shape(box.lengths, is_run ? box.size() : box.lengths.back()),
                   [&](const Box& run) { to = gather(run.item(0), run.size(), to); });
    return gathered_;
  }

 private:
  [[nodiscard]] bool is_in_place() const {
    const ElementType& element = array_.element;
    const std::size_t alignment =
        element.is_text() ? std::gcd(element.size, alignof(char32_t)) : element.size;
    return array_.shape.size() == 1 && array_.strides[0] == element.size &&
           reinterpret_cast<std::uintptr_t>(array_.data) % alignment == 0;
  }

  /// Returns the end of what it wrote.
  std::byte* gather(std::uint64_t first, std::uint64_t count, std::byte* to) {
    for (const Box& part : boxes_of_run(array_.shape, first, count)) {
      const std::uint64_t offset =
          std::inner_product(part.start.begin(), part.start.end(), array_.strides.begin(), std::uint64_t{0});
      copy_.plan(part.lengths, array_.strides, 1, strides_of(part.lengths), array_.element.size);
      copy_.copy(array_.data + static_cast<std::ptrdiff_t>(offset), to);
      to += part.size() * array_.element.size;
    }
    return to;
  }

  const MemoryLayout& array_;
  StridedCopy copy_;
  Buffer<std::byte> gathered_;
};

}  // namespace

ColumnPtr memory_column(ArrayHeader header, const void* data, Shape strides) {
  MemoryLayout layout{static_cast<const std::byte*>(data), header.shape, std::move(strides), header.element};
  merge_dimensions(layout.shape, layout.strides);
  auto reader = [layout = std::move(layout)] { return std::make_unique<MemoryReader>(layout); };
  return array_column({std::move(header), {}, std::move(reader)});
}

}  // namespace clustcmp

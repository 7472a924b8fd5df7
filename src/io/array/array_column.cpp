#include "io/array/array_column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/array/run_builder.hpp"

namespace clustcmp {
namespace {

class DecodingReader {
 public:
  explicit DecodingReader(const StoredArray& array)
      : array_(array), elements_(array.reader()), decoder_(array.element) {}

  LabelRun keys(const Box& box) { return decode(box, &ElementDecoder::keys); }

  /// Goes piece by piece, as padded text can be thousands of bytes an item.
  void texts(const Box& box, const std::function<void(std::span<const std::string_view>)>& visit) {
    constexpr std::uint64_t piece_bytes = 1 << 20;
    for_each_piece(box, box.start, run_shape(box.lengths, piece_bytes / array_.element.size),
                   [&](const Box& piece) { visit(decode(piece, &ElementDecoder::texts)); });
  }

 private:
  template <class Values>
  Values decode(const Box& box, Values (ElementDecoder::*method)(ElementDecoder::Bytes)) {
    try {
      return (decoder_.*method)(elements_->read(box));
    } catch (const BadElement& bad) {
      throw_item_error(array_.description, box, bad.place, bad.what());
    }
  }

  const StoredArray& array_;
  std::unique_ptr<ArrayReader> elements_;
  ElementDecoder decoder_;
};

class ElementLabelReader final : public BoxReader {
 public:
  ElementLabelReader(const StoredArray& array, LabelCoder& coder)
      : BoxReader(volume(array.shape)), elements_(array), is_text_(array.element.is_text()), coder_(coder) {}

  LabelRun read_box(const Box& box) override {
    if (!is_text_) return elements_.keys(box);
    run_.clear();
    elements_.texts(box, [&](std::span<const std::string_view> texts) { run_.append(texts, coder_); });
    return run_.run();
  }

 private:
  DecodingReader elements_;
  bool is_text_;
  LabelCoder& coder_;
  RunBuilder run_;
};

}  // namespace

std::uint64_t ArrayColumn::next_border(std::uint64_t item) const {
  const Shape& shape = array_.shape;
  const auto first_long = std::ranges::find_if(shape, [](std::uint64_t length) { return length != 1; });
  if (array_.chunk.empty() || first_long == shape.end()) return item;
  const auto axis = first_long - shape.begin();
  const std::uint64_t layer = std::min(array_.chunk[axis], shape[axis]) * strides_of(shape)[axis];
  return std::min(size(), (item + layer - 1) / layer * layer);
}

std::optional<Shape> ArrayColumn::tile(const Shape& array) const {
  if (array_.chunk.empty()) return Shape(array.size(), 1);
  if (squeezed(array) != squeezed(array_.shape)) return std::nullopt;
  return Box{array_.shape, Shape(array_.shape.size(), 0), array_.chunk}.seen_as(array).lengths;
}

std::unique_ptr<LabelReader> ArrayColumn::reader(LabelCoder& coder) const {
  return std::make_unique<ElementLabelReader>(array_, coder);
}

void for_all_texts(const StoredArray& array,
                   const std::function<void(std::span<const std::string_view>)>& visit) {
  DecodingReader(array).texts(flat_box(volume(array.shape), 0, volume(array.shape)), visit);
}

void throw_item_error(const std::string& description, const Box& box, std::size_t place,
                      std::string_view problem) {
  throw Error(fmt::format("{}, at index {}: {}", description, box.item(place), problem));
}

}  // namespace clustcmp

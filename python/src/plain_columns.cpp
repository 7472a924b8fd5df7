// Columns that read their labels straight from memory.

#include <functional>
#include <locale>
#include <numeric>

#include "column.hpp"

namespace clustcmp::python {
namespace {

template <class Number>
class NumberColumn final : public Column {
 public:
  explicit NumberColumn(NumberArray array)
      : Column(
            std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1}, std::multiplies()),
            std::is_same_v<Number, std::uint64_t> ? LabelType::unsigned_integer : LabelType::signed_integer),
        values_(static_cast<const Number*>(array.data)),
        shape_(std::move(array.shape)),
        strides_(std::move(array.strides)) {}

  [[nodiscard]] Keys stored_keys() const override {
    if constexpr (std::is_constructible_v<Keys, std::span<const Number>>) {
      if (strides_.size() == 1 && strides_[0] == 1) return std::span(values_, size());
    }
    return {};
  }

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    for (std::size_t done = 0; done < run.size();) {
      const std::size_t in_line = std::min(run.size() - done, shape_.back() - (first + done) % shape_.back());
      maker.from_numbers(address_of(first + done), strides_.back(), run.part(done, in_line));
      done += in_line;
    }
  }

 private:
  [[nodiscard]] const Number* address_of(std::size_t item) const {
    std::ptrdiff_t offset = 0;
    for (std::size_t axis = shape_.size(); axis-- > 0; item /= shape_[axis]) {
      offset += static_cast<std::ptrdiff_t>(item % shape_[axis]) * strides_[axis];
    }
    return values_ + offset;
  }

  const Number* values_;
  std::vector<std::size_t> shape_;
  std::vector<std::ptrdiff_t> strides_;
};

/// The column of whichever of these types has the array's width.
template <class Number, class... Others>
ColumnPtr column_of_width(NumberArray array) {
  if (array.item_bytes == sizeof(Number)) return std::make_shared<NumberColumn<Number>>(std::move(array));
  if constexpr (sizeof...(Others) > 0) return column_of_width<Others...>(std::move(array));
  throw Error("numbers of this width cannot be labels");
}

/// Appends `text` to `bytes`, which has room for four a character, and returns that part.
std::string_view write_utf8(std::u32string_view text, char8_t*& bytes) {
  using Converter = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  static const Converter& converter = std::use_facet<Converter>(std::locale::classic());
  std::mbstate_t state{};
  const char32_t* unread = nullptr;
  char8_t* const begin = bytes;
  if (std::reduce(text.begin(), text.end(), char32_t{}, std::bit_or()) < 0x80) {
    bytes = std::ranges::copy(text, begin).out;  // several times faster for ASCII
  } else if (converter.out(state, text.data(), text.data() + text.size(), unread, begin,
                           begin + 4 * text.size(), bytes) != Converter::ok) {
    throw Error("a label is not valid Unicode");
  }
  return {reinterpret_cast<const char*>(begin), static_cast<std::size_t>(bytes - begin)};
}

template <class Char>
class PaddedTextColumn final : public Column {
 public:
  PaddedTextColumn(const Char* characters, std::size_t size, std::size_t width)
      : Column(size, LabelType::text), characters_(characters), width_(width) {}

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    // A little at a time, so that very wide texts need little room.
    const std::size_t step = std::min(run.size(), run_items / (width_ + 1) + 1);
    std::vector<std::string_view> texts(step);
    Buffer<char8_t> utf8(std::is_same_v<Char, char> ? 0 : step * width_ * sizeof(Char));
    for (std::size_t done = 0; done < run.size(); done += step) {
      const KeyRun part = run.part(done, std::min(step, run.size() - done));
      char8_t* unused = utf8.data();
      for (std::size_t i = 0; i < part.size(); ++i) texts[i] = text_of(first + done + i, unused);
      maker.from_texts(texts, part);
    }
  }

 private:
  std::string_view text_of(std::size_t item, [[maybe_unused]] char8_t*& utf8) const {
    std::basic_string_view<Char> text(characters_ + item * width_, width_);
    text = text.substr(0, text.find_last_not_of(Char{}) + 1);
    if constexpr (std::is_same_v<Char, char>) {
      return text;
    } else {
      return write_utf8(text, utf8);
    }
  }

  const Char* characters_;
  std::size_t width_;
};

class TextListColumn final : public Column {
 public:
  explicit TextListColumn(std::span<const std::string_view> texts)
      : Column(texts.size(), LabelType::text), texts_(texts) {}

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    std::vector<std::string_view> texts(texts_.begin() + first, texts_.begin() + first + run.size());
    maker.from_texts(texts, run);
  }

 private:
  std::span<const std::string_view> texts_;
};

}  // namespace

ColumnPtr number_column(NumberArray array) {
  if (array.kind == NumberKind::real) return column_of_width<float, double>(std::move(array));
  if (array.kind == NumberKind::signed_integer) {
    return column_of_width<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(std::move(array));
  }
  return column_of_width<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(std::move(array));
}

template <class Char>
ColumnPtr padded_text_column(const Char* characters, std::size_t size, std::size_t width) {
  return std::make_shared<PaddedTextColumn<Char>>(characters, size, width);
}
template ColumnPtr padded_text_column(const char*, std::size_t, std::size_t);
template ColumnPtr padded_text_column(const char32_t*, std::size_t, std::size_t);

ColumnPtr list_column(std::span<const Key> numbers) {
  return number_column({numbers.data(), NumberKind::signed_integer, sizeof(Key), {numbers.size()}, {1}});
}

ColumnPtr list_column(std::span<const std::string_view> texts) {
  return std::make_shared<TextListColumn>(texts);
}

}  // namespace clustcmp::python

#include "formats/npy/npy_array.hpp"

#include <fmt/format.h>

#include <charconv>

#include "formats/codecs/byte_cursor.hpp"

namespace clustcmp {
namespace {

/// The header is a Python dictionary: {'descr': '<i4', 'fortran_order': False, 'shape': (3, 4), }
class NpyHeader {
 public:
  NpyHeader(std::string_view start, std::string name) : name_(std::move(name)) {
    constexpr std::size_t version_offset = 6;
    constexpr std::size_t length_offset = 8;
    if (start.size() < length_offset + sizeof(std::uint32_t) || !start.starts_with(npy_magic)) damaged();
    const int version = static_cast<unsigned char>(start[version_offset]);
    if (version < 1 || version > 3) refuse(fmt::format("is in version {} of the npy format", version));
    ByteCursor cursor(std::as_bytes(std::span(start.substr(length_offset))));
    const std::size_t length = version == 1 ? cursor.number<std::uint16_t>(std::endian::little)
                                            : cursor.number<std::uint32_t>(std::endian::little);
    const std::size_t dictionary_offset = start.size() - cursor.rest().size();
    dictionary_ = start.substr(dictionary_offset, length);
    data_offset_ = dictionary_offset + length;
  }

  [[nodiscard]] std::uint64_t data_offset() const { return data_offset_; }

  [[nodiscard]] bool is_fortran() const {
    const std::string_view text = value("fortran_order");
    if (!text.starts_with("True") && !text.starts_with("False")) damaged();
    return text.starts_with("True");
  }

  [[nodiscard]] Shape shape() const {
    std::string_view text = value("shape");
    if (!text.starts_with('(')) damaged();
    Shape shape;
    // Python 2 wrote long integers with an L.
    for (skip(text, "( "); !text.starts_with(')'); skip(text, "L, ")) shape.push_back(take_number(text));
    return shape.empty() ? Shape{1} : shape;
  }

  [[nodiscard]] ElementType element() const {
    std::string_view text = value("descr");
    if (text.starts_with('[')) refuse("holds a structured array", "save one field, as with array['label']");
    skip(text, "'\"");
    text = text.substr(0, text.find_first_of("'\""));
    if (const std::optional<ElementType> type = numpy_element(text)) return *type;
    skip(text, "<>|=");
    if (text.starts_with('O'))
      refuse("holds pickled Python objects", "save it with .astype(str) or .astype(int)");
    refuse(fmt::format("holds elements of the type {}", text));
  }

 private:
  /// The dictionary from the value of `key` on.
  [[nodiscard]] std::string_view value(std::string_view key) const {
    const std::size_t place = dictionary_.find(key);
    if (place == std::string::npos) damaged();
    std::string_view text = dictionary_.substr(place + key.size());
    skip(text, "'\"");
    skip(text, ": ");
    return text;
  }

  static void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  }

  std::uint64_t take_number(std::string_view& text) const {
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc()) damaged();
    text.remove_prefix(end - text.data());
    return number;
  }

  [[noreturn]] void damaged() const { throw Error(name_ + " is damaged: its npy header cannot be read"); }

  [[noreturn]] void refuse(std::string_view what,
                           std::string_view way_out = "save integers or strings with numpy.save") const {
    throw Error(fmt::format("{} {}, which clustcmp does not read; {}", name_, what, way_out));
  }

  std::string name_;
  std::string_view dictionary_;
  std::uint64_t data_offset_ = 0;
};

}  // namespace

ColumnPtr NpyArray::column(RawPlace place) const {
  place.offset += data_offset;
  return array_column(is_fortran ? fortran_array(header, place) : contiguous_array(header, place));
}

NpyArray read_npy_header(std::string_view start, const std::string& description) {
  const NpyHeader npy(start, description);
  const ElementType element = npy.element();
  const ArrayHeader header{description, npy.shape(), element};
  header.check_limits();
  return {header, npy.data_offset(), npy.is_fortran()};
}

}  // namespace clustcmp

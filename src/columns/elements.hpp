#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// How an array's elements lie in memory, whatever the file format.
struct ElementType {
  enum class Kind {
    signed_integer,    // of 1, 2, 4 or 8 bytes
    unsigned_integer,  // booleans too
    real,              // IEEE half, single or double, or this machine's long double
    null_padded_text,
    null_ended_text,
    space_padded_text,
    utf32_text,
    text_pointer,  // a const char*
    text_view,     // a std::string_view
  };

  Kind kind = Kind::signed_integer;
  std::size_t size = 0;
  bool swapped = false;  // in the other byte order than this machine's

  [[nodiscard]] bool is_text() const { return kind > Kind::real; }
  [[nodiscard]] LabelType label_type() const;
};

/// From NumPy's name for a type, such as <i4. Nothing if it cannot hold labels.
[[nodiscard]] std::optional<ElementType> numpy_element(std::string_view name);

/// Turns stored elements into values.
class ElementDecoder {
 public:
  using Bytes = std::span<const std::byte>;

  explicit ElementDecoder(ElementType type) : type_(type) {}

  /// The values last as long as the bytes, and until the next call. Text is in UTF-8, and throws BadValue
  /// if it cannot be.
  [[nodiscard]] Values decode(Bytes bytes);

 private:
  [[nodiscard]] Values numbers(Bytes bytes);
  [[nodiscard]] Bytes in_own_order(Bytes bytes, std::size_t word);
  void convert_utf32(Bytes bytes);

  ElementType type_;
  Buffer<std::byte> swapped_;
  Buffer<float> halves_;
  Buffer<char> characters_;
  std::vector<std::string_view> texts_;
};

}  // namespace clustcmp

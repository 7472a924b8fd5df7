#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/io/label_column.hpp"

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
  };

  Kind kind = Kind::signed_integer;
  std::size_t size = 0;
  bool swapped = false;  // in the other byte order than this machine's

  [[nodiscard]] bool is_text() const { return kind > Kind::real; }
  [[nodiscard]] LabelType label_type() const;
};

/// An element that is no label. Whoever knows the array adds its name and the item's number.
class BadElement : public Error {
 public:
  BadElement(std::size_t at, const std::string& problem) : Error(problem), place(at) {}

  std::size_t place;
};

/// Turns stored elements into values, which last as long as the bytes, and until the next call.
class ElementDecoder {
 public:
  using Bytes = std::span<const std::byte>;

  explicit ElementDecoder(ElementType type) : type_(type) {}

  /// Numbers as the keys of the type's label_type. NaN is missing, and a fraction throws BadElement.
  [[nodiscard]] LabelRun keys(Bytes bytes);
  /// Numbers as they are.
  void reals(Bytes bytes, std::span<double> values);
  /// Text in UTF-8, or numbers written out, in which case NaN is empty.
  [[nodiscard]] std::span<const std::string_view> texts(Bytes bytes);

 private:
  template <class Visit>
  auto visit_numbers(Bytes bytes, Visit visit);
  template <class Number>
  Keys integer_keys(std::span<const Number> numbers);
  template <class Number>
  Keys real_keys(std::span<const Number> numbers);
  Bytes in_own_order(Bytes bytes, std::size_t word);
  void write_out_numbers(Bytes bytes);
  void convert_utf32(Bytes bytes);

  ElementType type_;
  Buffer<std::byte> swapped_;
  Buffer<float> halves_;
  Buffer<std::int32_t> narrow_keys_;
  Buffer<Key> keys_;
  std::vector<std::uint32_t> missing_;
  Buffer<char> characters_;
  std::vector<std::string_view> texts_;
};

}  // namespace clustcmp

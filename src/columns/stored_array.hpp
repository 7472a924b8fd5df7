#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "columns/box.hpp"
#include "columns/elements.hpp"

namespace clustcmp {

inline constexpr std::size_t max_dimensions = 32;
inline constexpr std::size_t max_element_bytes = std::size_t{1} << 20;

/// One thread's way into an array.
class ArrayReader {
 public:
  virtual ~ArrayReader() = default;
  /// The elements of a box that is not empty, valid until the next call. The box's array is flat or has
  /// the array's shape, apart from dimensions of length 1; if the array has no chunks, any shape will do.
  [[nodiscard]] virtual std::span<const std::byte> read(const Box& box) = 0;
};

/// What a file's header says of an array.
struct ArrayHeader {
  std::string description;  // the file and name, for messages
  Shape shape;              // one dimension or more
  ElementType element;

  /// Throws Error if the array is past a limit.
  void check_limits() const;
};

/// Raw elements: all that an array format has to provide. It holds no file open.
struct StoredArray : ArrayHeader {
  Shape chunk;  // the pieces that have to be read whole; empty if there are none
  std::function<std::unique_ptr<ArrayReader>()> reader;
};

/// Goes by the array's description.
[[nodiscard]] ColumnPtr array_column(StoredArray array);

}  // namespace clustcmp

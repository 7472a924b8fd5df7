#pragma once

#include <arrow/c/abi.h>

#include "clustcmp/core/base/range.hpp"
#include "columns/column.hpp"

namespace clustcmp {

/// True for the format of a timestamp, a time of day or a duration, whose integers have a unit.
[[nodiscard]] inline bool is_arrow_time(std::string_view format) {
  return format.starts_with('t') && !format.starts_with("ti") && format != "tdD";
}

/// Turns Arrow arrays of one type into pieces, on one thread. It takes numbers, booleans, text, binary, UUIDs
/// and dates (as their usual text), decimals (as whole numbers, or else their digits) and times (as the
/// stored integers). Of a dictionary it gives the codes.
class ArrowDecoder {
 public:
  /// Gives the values of some places in an array's buffers.
  using Decode = std::function<Values(const ArrowArray&, Range slots)>;

  /// Takes the members of an ArrowSchema. Nothing for another type, such as a list.
  [[nodiscard]] static std::optional<ArrowDecoder> of(std::string_view format,
                                                      const char* metadata = nullptr);

  [[nodiscard]] LabelType type() const { return type_; }
  /// The piece lasts as long as the array, and until the next call.
  [[nodiscard]] Piece decode(const ArrowArray& array, Range items);

 private:
  ArrowDecoder(LabelType type, Decode values) : type_(type), values_(std::move(values)) {}

  LabelType type_;
  Decode values_;
  Buffer<std::uint32_t> nulls_;
};

}  // namespace clustcmp

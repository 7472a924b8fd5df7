#pragma once

#include <arrow/c/abi.h>

#include "columns/column.hpp"

namespace clustcmp {

/// A schema or an array that a producer has handed over.
template <class Struct>
struct ArrowOwned : Struct {
  ArrowOwned() : Struct{} {}
  ArrowOwned(const ArrowOwned&) = delete;
  ~ArrowOwned() {
    if (this->release != nullptr) this->release(this);
  }
};

/// Views the buffers of `array`, which the caller keeps alive, and copies only a dictionary's values. Null
/// unless ArrowDecoder takes the values, and for times, which their owner can spell better.
[[nodiscard]] ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array,
                                     std::string description);

}  // namespace clustcmp

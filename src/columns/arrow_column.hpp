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

// A column is null unless ArrowDecoder takes its values, and for times, which their owner can spell better.
// Nothing is copied but a dictionary's values.

/// Views the buffers of `array`, which the caller keeps alive.
[[nodiscard]] ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array,
                                     std::string description);
/// Takes every chunk from `stream`, and keeps them alive.
[[nodiscard]] ColumnPtr arrow_column(ArrowArrayStream& stream, const std::string& description);

}  // namespace clustcmp

#pragma once

#include "columns/column.hpp"

namespace clustcmp {

// The layouts that Arrow's C data and C stream interfaces fix for every producer.

struct ArrowSchema {
  const char *format, *name, *metadata;
  std::int64_t flags, n_children;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// A schema or an array that a producer has handed over.
template <class Struct>
struct ArrowOwned : Struct {
  ArrowOwned() : Struct{} {}
  ArrowOwned(const ArrowOwned&) = delete;
  ~ArrowOwned() {
    if (this->release != nullptr) this->release(this);
  }
};

// A column is null unless it holds numbers, booleans, text or a dictionary of these. Nothing is copied but a
// dictionary's values.

/// Views the buffers of `array`, which the caller keeps alive.
[[nodiscard]] ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array,
                                     std::string description);
/// Takes every chunk from `stream`, and keeps them alive.
[[nodiscard]] ColumnPtr arrow_column(ArrowArrayStream& stream, const std::string& description);

}  // namespace clustcmp

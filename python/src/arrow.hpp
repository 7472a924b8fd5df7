#pragma once

#include <cstdint>

#include "column.hpp"

namespace clustcmp::python {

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

// Both return null unless the column holds numbers, booleans, texts or a dictionary of these.

/// Views `array`, which the caller keeps alive.
[[nodiscard]] ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array);
/// Takes every chunk from `stream`, and keeps them alive.
[[nodiscard]] ColumnPtr arrow_column(ArrowArrayStream& stream);

}  // namespace clustcmp::python

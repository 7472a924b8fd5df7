#pragma once

#include <dlfcn.h>

#include <string>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {

/// A symbol of a library that is loaded only when a file needs it, since that takes as long as a small run.
/// Its symbols stay apart from those of other copies in the process, such as a Python user's pyarrow.
inline void* late_symbol(const char* library, const char* name) {
  void* const loaded = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  void* const symbol = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (symbol == nullptr) throw Error(std::string("cannot load the library for this format: ") + dlerror());
  return symbol;
}

}  // namespace clustcmp

/// The function of that name in such a library.
#define CLUSTCMP_LATE(library, name)                                                                         \
  ([] {                                                                                                      \
    static const auto function = reinterpret_cast<decltype(&(name))>(clustcmp::late_symbol(library, #name)); \
    return function;                                                                                         \
  }())

#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <string>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp::python {

namespace nb = nanobind;

template <class T>
using FlatArray = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
[[nodiscard]] std::span<const T> span_of(const FlatArray<T>& array) {
  return {array.data(), array.size()};
}

/// A flat NumPy array that owns `values`.
template <class T>
[[nodiscard]] nb::object to_numpy(Buffer<T> values) {
  auto owned = std::make_unique<Buffer<T>>(std::move(values));
  const nb::capsule owner(owned.get(), [](void* buffer) noexcept { delete static_cast<Buffer<T>*>(buffer); });
  Buffer<T>& kept = *owned.release();
  const nb::object array = nb::ndarray<nb::numpy, T>(kept.data(), {kept.size()}, owner).cast();
  // 64-bit integers arrive as NumPy's longlong, which isinstance tells apart from its int64.
  return array.attr("view")(array.attr("dtype").attr("str"));
}

/// Decodes UTF-8, with the error handler of that name.
[[nodiscard]] nb::object to_str(std::string_view text, const char* errors);
/// Two int64 arrays: the rows that have a column, and those columns.
[[nodiscard]] nb::tuple paired_rows_and_columns(std::span<const ClusterId> column_of_row);

// python/clustcmp/_core.pyi describes what these add to the module.
void bind_columns(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_scores(nb::module_& module);
void bind_pairings(nb::module_& module);

}  // namespace clustcmp::python

#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <string>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"
#include "clustcmp/core/base/wording.hpp"
#include "columns/column.hpp"
#include "formats/sheet.hpp"

namespace clustcmp::python {

namespace nb = nanobind;

inline constexpr Wording keyword_wording{.uses_keywords = true};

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
[[nodiscard]] nb::list to_list(const std::vector<std::string>& texts, const char* errors);
/// Paths and labels come as bytes, since they need not be UTF-8.
[[nodiscard]] inline std::string to_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
[[nodiscard]] inline nb::bytes to_bytes(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}
/// The caller's reference keeps the column alive.
[[nodiscard]] inline ColumnPtr borrowed(const Column* column) { return {ColumnPtr(), column}; }
/// By name. `size` is about how much work the sheet takes.
[[nodiscard]] nb::dict columns_of(const Sheet& sheet, std::uint64_t size);
/// Two int64 arrays: the rows that have a column, and those columns.
[[nodiscard]] nb::tuple paired_rows_and_columns(std::span<const ClusterId> column_of_row);

// python/clustcmp/_core.pyi describes what these add to the module.
void bind_columns(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_results(nb::module_& module);
void bind_scores(nb::module_& module);
void bind_pairings(nb::module_& module);

}  // namespace clustcmp::python

#include <nanobind/stl/shared_ptr.h>

#include "arrow.hpp"
#include "bindings.hpp"
#include "clustcmp/core/base/limits.hpp"

namespace clustcmp::python {
namespace {

ColumnPtr numbers(const nb::ndarray<nb::ro, nb::device::cpu>& array) {
  const auto code = static_cast<nb::dlpack::dtype_code>(array.dtype().code);
  const NumberKind kind = code == nb::dlpack::dtype_code::Float ? NumberKind::real
                          : code == nb::dlpack::dtype_code::Int ? NumberKind::signed_integer
                                                                : NumberKind::unsigned_integer;
  return number_column({array.data(),
                        kind,
                        array.itemsize(),
                        {array.shape_ptr(), array.shape_ptr() + array.ndim()},
                        {array.stride_ptr(), array.stride_ptr() + array.ndim()}});
}

ColumnPtr padded_texts(const nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig, nb::device::cpu>& array) {
  if (array.itemsize() == 1) {
    return padded_text_column(static_cast<const char*>(array.data()), array.shape(0), array.shape(1));
  }
  return padded_text_column(static_cast<const char32_t*>(array.data()), array.shape(0), array.shape(1));
}

ColumnPtr masked(ColumnPtr labels, const FlatArray<bool>& missing) {
  if (missing.size() != labels->size()) throw Error("a mask must be as long as its labels");
  return masked_column(std::move(labels), reinterpret_cast<const std::uint8_t*>(missing.data()));
}

template <class Struct>
Struct& contents(const nb::capsule& capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<Struct*>(pointer);
}

bool is_missing(PyObject* item) {
  return item == Py_None || (PyFloat_Check(item) && std::isnan(PyFloat_AS_DOUBLE(item)));
}

// The two readers say whether the item is of their kind. They may leave a Python error set.

bool read_item(PyObject* item, Key& number) {
  if (PyFloat_Check(item)) {
    const double value = PyFloat_AS_DOUBLE(item);
    if (!is_whole_int64(value)) return false;
    number = static_cast<Key>(value);
    return true;
  }
  number = PyLong_AsLongLong(item);
  return number != -1 || PyErr_Occurred() == nullptr;
}

bool read_item(PyObject* item, std::string_view& text) {
  const bool is_bytes = PyBytes_Check(item);
  Py_ssize_t size = is_bytes ? PyBytes_GET_SIZE(item) : 0;
  const char* bytes = is_bytes ? PyBytes_AS_STRING(item) : PyUnicode_AsUTF8AndSize(item, &size);
  if (bytes != nullptr) text = {bytes, static_cast<std::size_t>(size)};
  return bytes != nullptr;
}

/// Null unless each item is missing or can be read as a Label.
template <class Label>
ColumnPtr column_of_objects(const nb::tuple& items) {
  struct Parts {
    Buffer<Label> labels;
    Buffer<std::uint8_t> missing;
    ColumnPtr column;
  };
  const auto parts = std::make_shared<Parts>();
  parts->labels.reserve(items.size());
  parts->missing.reserve(items.size());
  for (const nb::handle item : items) {
    Label label{};
    const bool missing = is_missing(item.ptr());
    if (!missing && !read_item(item.ptr(), label)) {
      if (PyErr_Occurred() != nullptr && PyErr_ExceptionMatches(PyExc_Exception) == 0)
        throw nb::python_error();
      PyErr_Clear();
      return nullptr;
    }
    parts->labels.push_back(label);
    parts->missing.push_back(missing ? 1 : 0);
  }
  parts->column = masked_column(list_column(parts->labels), parts->missing.data());
  return {parts, parts->column.get()};
}

ColumnPtr objects(const nb::tuple& items) {
  const ColumnPtr column = column_of_objects<Key>(items);
  return column ? column : column_of_objects<std::string_view>(items);
}

/// Numbers the distinct objects in the order that they first occur.
nb::tuple factorize(const nb::tuple& items) {
  constexpr std::size_t items_between_looks = 1 << 16;
  const nb::dict code_of;
  Buffer<std::int32_t> codes(items.size());
  nb::int_ next_code(0);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (i % items_between_looks == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    PyObject* code = PyDict_SetDefault(code_of.ptr(), PyTuple_GET_ITEM(items.ptr(), i), next_code.ptr());
    if (code == nullptr) throw nb::python_error();
    codes[i] = static_cast<std::int32_t>(PyLong_AsLong(code));
    if (code == next_code.ptr()) next_code = nb::int_(checked_clusters(code_of.size()));
  }
  return nb::make_tuple(to_numpy(std::move(codes)), code_of.keys());
}

}  // namespace

void bind_columns(nb::module_& module) {
  nb::class_<Column>(module, "Column").def_prop_ro("size", &Column::size);
  module.def("numbers", numbers, nb::arg().noconvert(), nb::keep_alive<0, 1>());
  module.def("padded_texts", padded_texts, nb::arg().noconvert(), nb::keep_alive<0, 1>());
  module.def("objects", objects, nb::keep_alive<0, 1>());
  module.def("masked", masked, nb::arg(), nb::arg().noconvert(), nb::keep_alive<0, 2>());
  module.def("coded", coded_column);
  module.def(
      "arrow_array",
      [](const nb::capsule& schema, const nb::capsule& array) {
        return arrow_column(contents<ArrowSchema>(schema, "arrow_schema"),
                            contents<ArrowArray>(array, "arrow_array"));
      },
      nb::keep_alive<0, 2>());
  module.def("arrow_stream", [](const nb::capsule& stream) {
    return arrow_column(contents<ArrowArrayStream>(stream, "arrow_array_stream"));
  });
  module.def("factorize", factorize);
}

}  // namespace clustcmp::python

#include <nanobind/stl/function.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cmath>

#include "bindings.hpp"
#include "clustcmp/core/base/limits.hpp"
#include "columns/arrow_chunks.hpp"
#include "columns/chunk_reader.hpp"
#include "columns/coded_column.hpp"
#include "columns/memory_column.hpp"

namespace clustcmp::python {
namespace {

using Kind = ElementType::Kind;

/// From NumPy's letter for it.
Kind kind_of(char letter) {
  if (letter == 'S') return Kind::null_padded_text;
  if (letter == 'U') return Kind::utf32_text;
  if (letter == 'f') return Kind::real;
  return letter == 'i' ? Kind::signed_integer : Kind::unsigned_integer;
}

ColumnPtr array(nb::handle values, char kind, bool is_native, std::string name) {
  Py_buffer view;
  if (PyObject_GetBuffer(values.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> released(&view, PyBuffer_Release);
  const ElementType element{kind_of(kind), static_cast<std::size_t>(view.itemsize), !is_native};
  return memory_column({std::move(name), Shape(view.shape, view.shape + view.ndim), element}, view.buf,
                       Shape(view.strides, view.strides + view.ndim));
}

using LoadBlock = std::function<FlatArray<std::uint8_t>(const Shape& start, const Shape& lengths)>;

ColumnPtr blocks(Shape shape, const Shape& chunk, char kind, std::size_t size, std::string name,
                 const LoadBlock& load) {
  const ArrayHeader header{std::move(name), std::move(shape), {kind_of(kind), size}};
  const ChunkLoader fill = [=](const Box& box, Chunk& block) {
    const FlatArray<std::uint8_t> bytes = load(box.start, box.lengths);
    if (bytes.size() != box.size() * size)
      throw Error(header.description + " changed its shape while it was being read");
    block.bytes.resize(bytes.size());
    std::ranges::copy(std::as_bytes(span_of(bytes)), block.bytes.begin());
    block.strides = strides_of(box.lengths);
  };
  return array_column({header, chunk, [=] { return chunk_reader(header, chunk, fill); }});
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
    number = value >= -0x1p63 && value < 0x1p63 ? static_cast<Key>(value) : 0;
    return static_cast<double>(number) == value;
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

template <class Value>
ColumnPtr owning_column(Buffer<Value> values, Kind kind, const Shape& shape, const std::string& name) {
  const auto parts = std::make_shared<std::pair<Buffer<Value>, ColumnPtr>>(std::move(values), nullptr);
  auto& [kept, column] = *parts;
  Shape strides = strides_of(shape);
  for (std::uint64_t& stride : strides) stride *= sizeof(Value);
  column = memory_column({name, shape, {kind, sizeof(Value)}}, kept.data(), std::move(strides));
  return {parts, column.get()};
}

/// Null unless each item is missing or can be read as a Label.
template <class Label>
ColumnPtr column_of_objects(const nb::tuple& items, Kind kind, const Shape& shape, const std::string& name) {
  Buffer<Label> labels;
  Buffer<std::uint8_t> marks;
  labels.reserve(items.size());
  marks.reserve(items.size());
  for (const nb::handle item : items) {
    Label label{};
    const bool missing = is_missing(item.ptr());
    if (!missing && !read_item(item.ptr(), label)) {
      if (PyErr_Occurred() != nullptr && PyErr_ExceptionMatches(PyExc_Exception) == 0)
        throw nb::python_error();
      PyErr_Clear();
      return nullptr;
    }
    labels.push_back(label);
    marks.push_back(missing ? 1 : 0);
  }
  ColumnPtr column = owning_column(std::move(labels), kind, shape, name);
  if (std::ranges::count(marks, 1) == 0) return column;
  return masked_column(std::move(column),
                       owning_column(std::move(marks), Kind::unsigned_integer, shape, name));
}

ColumnPtr objects(const nb::tuple& items, const Shape& shape, const std::string& name) {
  const ColumnPtr column = column_of_objects<Key>(items, Kind::signed_integer, shape, name);
  return column ? column : column_of_objects<std::string_view>(items, Kind::text_view, shape, name);
}

/// Numbers the distinct objects in the order that they first occur.
nb::tuple factorize(const nb::tuple& items) {
  constexpr std::size_t items_per_signal_check = 1 << 16;
  const nb::dict code_of;
  Buffer<std::int32_t> codes(items.size());
  nb::int_ next_code(0);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (i % items_per_signal_check == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    PyObject* code = PyDict_SetDefault(code_of.ptr(), PyTuple_GET_ITEM(items.ptr(), i), next_code.ptr());
    if (code == nullptr) throw nb::python_error();
    codes[i] = static_cast<std::int32_t>(PyLong_AsLong(code));
    if (code == next_code.ptr()) next_code = nb::int_(checked_clusters(code_of.size()));
  }
  return nb::make_tuple(to_numpy(std::move(codes)), code_of.keys());
}

}  // namespace

void bind_columns(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_prop_ro("size", &Column::size)
      .def_prop_ro("ndim", [](const Column& self) { return self.shape().size(); })
      .def_prop_ro("shape", [](const Column& self) { return nb::tuple(nb::cast(self.shape())); });
  module.def("array", array, nb::keep_alive<0, 1>());
  module.def("objects", objects, nb::keep_alive<0, 1>());
  module.def("blocks", blocks);
  module.def("masked", masked_column);
  module.def("coded", coded_column);
  module.def(
      "arrow_array",
      [](const nb::capsule& schema, const nb::capsule& array, std::string name) {
        return arrow_column(contents<ArrowSchema>(schema, "arrow_schema"),
                            contents<ArrowArray>(array, "arrow_array"), std::move(name));
      },
      nb::keep_alive<0, 2>());
  nb::class_<ArrowChunks>(module, "ArrowChunks")
      .def("__init__",
           [](ArrowChunks* self, const nb::capsule& stream, const std::string& name) {
             new (self) ArrowChunks(contents<ArrowArrayStream>(stream, "arrow_array_stream"), name);
           })
      .def_prop_ro("size", &ArrowChunks::size)
      .def_prop_ro("is_table", &ArrowChunks::is_table)
      .def("names", &ArrowChunks::names)
      .def("column", &ArrowChunks::column, nb::keep_alive<0, 1>());
  module.def("factorize", factorize);
}

}  // namespace clustcmp::python

#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "pickles.hpp"

namespace clustcmp::python {
namespace {

template <class Number>
nb::object number_array(const Labels& labels) {
  Buffer<Number> numbers(labels.size());
  for (ClusterId i = 0; i < labels.size(); ++i) numbers[i] = static_cast<Number>(labels.number(i));
  return to_numpy(std::move(numbers));
}

/// An array of int64 or uint64 if one of those holds the labels, and else a list of str. With
/// `marks_unnamed`, clusters without a name make it a list, in which they are None.
nb::object to_python(const Labels& labels, bool marks_unnamed) {
  const SheetColumn::Type type = SheetColumn::type_of(labels);
  nb::object all;
  if (type == SheetColumn::Type::text) {
    nb::list names;
    for (ClusterId i = 0; i < labels.size(); ++i) names.append(to_str(labels.name(i), "surrogateescape"));
    all = names;
  } else {
    all = type == SheetColumn::Type::integer ? number_array<std::int64_t>(labels)
                                             : number_array<std::uint64_t>(labels);
  }
  if (!marks_unnamed || labels.named() == labels.size()) return all;
  nb::list marked(type == SheetColumn::Type::text ? all : all.attr("tolist")());
  for (ClusterId i = labels.named(); i < labels.size(); ++i) {
    if (!labels.has_name(i)) marked[i] = nb::none();
  }
  return marked;
}

nb::object labels_of(const Reading& reading, std::size_t side, bool marks_unnamed) {
  return to_python(SpelledLabels(reading)[side], marks_unnamed);
}

nb::object to_python(std::span<const Count> sizes) {
  return to_numpy(Buffer<Count>(sizes.begin(), sizes.end()));
}

/// The rows, columns and counts of the non-empty cells.
nb::tuple cells(const Table& table) {
  Buffer<std::int64_t> rows(table.cells());
  Buffer<std::int64_t> columns(table.cells());
  Buffer<Count> counts(table.cells());
  std::size_t cell = 0;
  table.for_each_cell([&](ClusterId row, ClusterId column, Count count) {
    rows[cell] = row;
    columns[cell] = column;
    counts[cell++] = count;
  });
  return nb::make_tuple(to_numpy(std::move(rows)), to_numpy(std::move(columns)), to_numpy(std::move(counts)));
}

/// Every cell, row after row.
nb::object dense(const Table& table) {
  Buffer<Count> counts(std::size_t{table.rows()} * table.columns(), 0);
  table.for_each_cell([&](std::size_t row, ClusterId column, Count count) {
    counts[row * table.columns() + column] = count;
  });
  return to_numpy(std::move(counts));
}

}  // namespace

void bind_tables(nb::module_& module) {
  using Self = const Reading&;
  nb::class_<Reading>(module, "Reading")
      .def("__getstate__", [](Self self) { return to_bytes(pickled(self)); })
      .def("__setstate__",
           [](Reading& self, const nb::bytes& bytes) {
             new (&self) Reading(unpickled_reading(to_string(bytes)));
           })
      .def("has_local_labels", &Reading::has_local_labels)
      .def("shape", [](Self self) { return nb::make_tuple(self.table.rows(), self.table.columns()); })
      .def("reference", [](Self self, bool marks_unnamed) { return labels_of(self, 0, marks_unnamed); })
      .def("candidate", [](Self self) { return labels_of(self, 1, true); })
      .def("row_sizes", [](Self self) { return to_python(self.table.row_sizes()); })
      .def("column_sizes", [](Self self) { return to_python(self.table.column_sizes()); })
      .def("cells", [](Self self) { return cells(self.table); })
      .def("dense", [](Self self) { return dense(self.table); });
}

}  // namespace clustcmp::python

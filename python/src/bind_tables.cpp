#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "engine/read_tables.hpp"

namespace clustcmp::python {
namespace {

template <class Number>
nb::object number_array(const Labels& labels) {
  Buffer<Number> numbers(labels.size());
  for (ClusterId i = 0; i < labels.size(); ++i) numbers[i] = static_cast<Number>(labels.number(i));
  return to_numpy(std::move(numbers));
}

/// An array of int64 or, if that is too narrow, of uint64. A list of str for text, and if neither will do.
nb::object to_python(const Labels& labels) {
  if (!labels.is_text()) {
    bool has_negative = false;
    bool has_large = false;
    for (ClusterId i = 0; i < labels.size(); ++i) {
      has_negative |= labels.number(i) < 0;
      has_large |= labels.number(i) > INT64_MAX;
    }
    if (!has_large) return number_array<std::int64_t>(labels);
    if (!has_negative) return number_array<std::uint64_t>(labels);
  }
  nb::list names;
  for (ClusterId i = 0; i < labels.size(); ++i) names.append(to_str(labels.name(i), "surrogateescape"));
  return names;
}

nb::object to_python(const Labels& labels, const std::optional<Spellings>& spellings) {
  return spellings ? to_python(spellings->respell(labels)) : to_python(labels);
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
      .def("ignored_items", [](Self self) { return self.result.left_out.total(); })
      .def("aligned_by", [](Self self) { return self.result.aligned_by(); })
      .def("notes",
           [](Self self) {
             nb::list notes;
             for (const std::string& note : self.result.notes) notes.append(to_str(note, "replace"));
             return notes;
           })
      .def("shape", [](Self self) { return nb::make_tuple(self.table.rows(), self.table.columns()); })
      .def("reference", [](Self self) { return to_python(self.table.reference(), self.spellings[0]); })
      .def("candidate", [](Self self) { return to_python(self.table.candidate(), self.spellings[1]); })
      .def("row_sizes", [](Self self) { return to_python(self.table.row_sizes()); })
      .def("column_sizes", [](Self self) { return to_python(self.table.column_sizes()); })
      .def("cells", [](Self self) { return cells(self.table); })
      .def("dense", [](Self self) { return dense(self.table); });
}

}  // namespace clustcmp::python

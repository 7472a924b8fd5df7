#include <nanobind/stl/optional.h>

#include "bindings.hpp"
#include "tabulate.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

using Counts = std::optional<FlatArray<Count>>;

/// The bytes objects of a list.
std::vector<std::string> to_strings(const nb::list& texts) {
  std::vector<std::string> strings;
  strings.reserve(texts.size());
  for (const nb::handle text : texts) {
    const auto bytes = nb::cast<nb::bytes>(text);
    strings.emplace_back(bytes.c_str(), bytes.size());
  }
  return strings;
}

Batch batch_of(Column& reference, Column& candidate, const Counts& counts) {
  return {reference, candidate, counts ? span_of(*counts) : std::span<const Count>()};
}

template <class Number>
nb::object number_array(const Labels& labels) {
  Buffer<Number> numbers(labels.size());
  for (ClusterId i = 0; i < labels.size(); ++i) numbers[i] = static_cast<Number>(labels.number(i));
  return to_numpy(std::move(numbers));
}

/// A list of str, or an array of int64 or, if that is too narrow, of uint64.
nb::object to_python(const Labels& labels) {
  if (!labels.is_text()) {
    for (ClusterId i = 0; i < labels.size(); ++i) {
      if (labels.number(i) > INT64_MAX) return number_array<std::uint64_t>(labels);
    }
    return number_array<std::int64_t>(labels);
  }
  nb::list names;
  for (ClusterId i = 0; i < labels.size(); ++i) names.append(to_str(labels.text(i), "surrogateescape"));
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
  for (ClusterId row = 0; row < table.rows(); ++row) {
    table.row(row).for_each([&](ClusterId column, Count count) {
      rows[cell] = row, columns[cell] = column, counts[cell++] = count;
    });
  }
  return nb::make_tuple(to_numpy(std::move(rows)), to_numpy(std::move(columns)), to_numpy(std::move(counts)));
}

/// Every cell, row after row.
nb::object dense(const Table& table) {
  Buffer<Count> counts(std::size_t{table.rows()} * table.columns(), 0);
  for (ClusterId row = 0; row < table.rows(); ++row) {
    Count* const line = counts.data() + std::size_t{row} * table.columns();
    table.row(row).for_each([&](ClusterId column, Count count) { line[column] = count; });
  }
  return to_numpy(std::move(counts));
}

void bind_tabulation(nb::module_& module) {
  using Self = const Tabulation&;
  nb::class_<Tabulation>(module, "Tabulation")
      .def_ro("ignored_items", &Tabulation::ignored_items)
      .def("notes",
           [](Self self) {
             nb::list notes;
             for (const std::string& note : self.notes) notes.append(in_python_terms(note));
             return notes;
           })
      .def("shape", [](Self self) { return nb::make_tuple(self.table.rows(), self.table.columns()); })
      .def("reference", [](Self self) { return to_python(self.table.reference(), self.reference_spellings); })
      .def("candidate", [](Self self) { return to_python(self.table.candidate(), self.candidate_spellings); })
      .def("row_sizes", [](Self self) { return to_python(self.table.row_sizes()); })
      .def("column_sizes", [](Self self) { return to_python(self.table.column_sizes()); })
      .def("cells", [](Self self) { return cells(self.table); })
      .def("dense", [](Self self) { return dense(self.table); });
}

}  // namespace

void bind_tables(nb::module_& module) {
  using Threads = std::optional<int>;
  bind_tabulation(module);
  nb::class_<Rules>(module, "Rules")
      .def("__init__", [](Rules* self, const nb::list& ignore_reference, const nb::list& singletons_reference,
                          const nb::list& ignore_candidate, const nb::list& singletons_candidate) {
        new (self) Rules{{to_strings(ignore_reference), to_strings(singletons_reference)},
                         {to_strings(ignore_candidate), to_strings(singletons_candidate)}};
      });

  module.def("tabulate", [](Column& reference, Column& candidate, const Counts& counts, const Rules& rules,
                            Threads threads) {
    return without_gil({reference.size(), threads}, [&](const Execution& execution) {
      return tabulate(batch_of(reference, candidate, counts), rules, execution);
    });
  });
  module.def("tabulate_verbatim", [](Column& reference, Column& candidate, const Counts& counts) {
    return without_gil({reference.size()}, [&](const Execution& execution) {
      return tabulate_verbatim(batch_of(reference, candidate, counts), execution);
    });
  });

  nb::class_<Accumulator>(module, "Accumulator")
      .def(nb::init<>())
      .def(
          "add",
          [](Accumulator& self, Column& reference, Column& candidate, const Counts& counts, Threads threads) {
            run_without_gil({reference.size(), threads}, [&](const Execution& execution) {
              self.add(batch_of(reference, candidate, counts), execution);
            });
          })
      .def("tabulate", [](Accumulator& self, const Rules& rules, Threads threads) {
        // Its size is known only under its lock, so the work is taken to be long.
        return without_gil({UINT64_MAX, threads},
                           [&](const Execution& execution) { return self.tabulate(rules, execution); });
      });
}

}  // namespace clustcmp::python

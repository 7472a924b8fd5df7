#include <fmt/format.h>

#include "bindings.hpp"
#include "formats/files/find_files.hpp"

namespace clustcmp::python {
namespace {

/// Raises Python's exceptions in place of ours.
void translate(const std::exception_ptr& failure, void* not_whole_number) {
  const auto raise = [](PyObject* type, std::string_view message) {
    PyErr_SetObject(type, to_str(message, "replace").ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const NoSuchFile& error) {
    raise(
        PyExc_FileNotFoundError,
        fmt::format("{} (a str is a source, as in 'cells.csv:cluster'; labels go in a list)", error.what()));
  } catch (const ItemError& error) {
    if (error.number.empty()) return raise(PyExc_ValueError, error.what());
    raise(
        static_cast<PyObject*>(not_whole_number),
        fmt::format(
            "{} holds {} at index {}, which is not a whole number of 64 bits; for scores, take their argmax",
            error.column, error.number, error.index));
  } catch (const Error& error) {
    raise(PyExc_ValueError, error.what());
  }
}

}  // namespace

nb::object to_str(std::string_view text, const char* errors) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors);
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::list to_list(const std::vector<std::string>& texts, const char* errors) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_str(text, errors));
  return list;
}

}  // namespace clustcmp::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro fixes the signature.
NB_MODULE(_core, module) {
  using namespace clustcmp::python;
  module.attr("version") = CLUSTCMP_VERSION;
  const nb::object not_whole_number =
      nb::steal(PyErr_NewException("clustcmp._core.NotWholeNumber", PyExc_ValueError, nullptr));
  module.attr("NotWholeNumber") = not_whole_number;
  nb::register_exception_translator(translate, not_whole_number.inc_ref().ptr());
  bind_columns(module);
  bind_tables(module);
  bind_engine(module);
  bind_results(module);
  bind_scores(module);
  bind_pairings(module);
}

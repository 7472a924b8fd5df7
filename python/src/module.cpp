#include "bindings.hpp"
#include "key_maker.hpp"

namespace clustcmp::python {
namespace {

/// Raises `type` in place of the core's errors.
void translate(const std::exception_ptr& failure, void* type) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), in_python_terms(error.what()).ptr());
  }
}

}  // namespace

nb::object to_str(std::string_view text, const char* errors) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors);
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::object in_python_terms(std::string message) {
  constexpr std::pair<std::string_view, std::string_view> terms[] = {{"--ignore-", "ignore_"},
                                                                     {"--singletons-", "singletons_"},
                                                                     {"_reference -1", "_reference=-1"},
                                                                     {"_candidate -1", "_candidate=-1"},
                                                                     {", or centroid with --features", ""}};
  for (const auto& [option, keyword] : terms) {
    for (std::size_t place = 0; (place = message.find(option, place)) != std::string::npos;) {
      message.replace(place, option.size(), keyword);
    }
  }
  return to_str(message, "replace");
}

}  // namespace clustcmp::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro fixes the signature.
NB_MODULE(_core, module) {
  using namespace clustcmp::python;
  module.attr("version") = CLUSTCMP_VERSION;
  nb::register_exception_translator(translate, PyExc_ValueError);
  const nb::exception<NotWholeNumber> not_whole_number(module, "NotWholeNumber", PyExc_ValueError);
  bind_columns(module);
  bind_tables(module);
  bind_scores(module);
  bind_pairings(module);
}

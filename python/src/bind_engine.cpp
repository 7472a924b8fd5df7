#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "batches.hpp"
#include "bindings.hpp"
#include "formats/tree/tree_store.hpp"
#include "frame_store.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

using Threads = std::optional<int>;
// Paths and labels come as bytes, since they need not be UTF-8.
using Words = const std::vector<nb::bytes>&;

std::string to_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<std::string> to_strings(Words words) {
  std::vector<std::string> strings(words.size());
  std::ranges::transform(words, strings.begin(), to_string);
  return strings;
}

void bind_sources(nb::module_& module) {
  using Name = std::optional<std::string>;
  const nb::class_<Store> store(module, "Store");
  module.def("array_store", nb::overload_cast<ColumnPtr>(array_store));
  module.def("frame_store", frame_store);
  nb::class_<Source>(module, "Source")
      .def("__init__",
           [](Source* self, const nb::bytes& argument, Name name, const std::optional<StorePtr>& held) {
             new (self) Source{to_string(argument), std::move(name), held.value_or(nullptr)};
           });
}

void bind_options(nb::module_& module) {
  nb::class_<InputOptions>(module, "Options")
      .def("__init__",
           [](InputOptions* self, Words ignore_reference, Words singletons_reference, Words ignore_candidate,
              Words singletons_candidate) {
             new (self) InputOptions();
             self->wording.uses_keywords = true;
             self->reference_rules = {to_strings(ignore_reference), to_strings(singletons_reference)};
             self->candidate_rules = {to_strings(ignore_candidate), to_strings(singletons_candidate)};
           })
      .def("set_missing",
           [](InputOptions& self, Words words) { self.missing = MissingWords(to_strings(words)); })
      .def_rw("id", &InputOptions::id)
      .def_rw("by_position", &InputOptions::by_position)
      .def_rw("common_items", &InputOptions::common_items)
      .def_rw("join_memory", &InputOptions::join_memory)
      .def_rw("header", &InputOptions::header)
      .def_rw("stack", &InputOptions::stack)
      .def_rw("lists_reference", &InputOptions::lists_reference)
      .def_rw("lists_candidate", &InputOptions::lists_candidate)
      .def_rw("allow_unwritten", &InputOptions::allow_unwritten);
}

Reading read_sources(const Source& reference, const std::optional<Source>& candidate,
                     const std::optional<Source>& counts, const std::optional<Source>& features,
                     const InputOptions& options, std::optional<std::uint64_t> size, Threads threads) {
  Request request{.reference = reference, .counts = counts, .features = features, .options = options};
  if (candidate) request.candidates = {*candidate};
  return without_gil({size.value_or(UINT64_MAX), threads}, [&](const Execution& execution) {
    std::optional<Reading> only;
    read_tables(request, Ranks(), execution, [&](Reading reading) { only = std::move(reading); });
    return std::move(only).value();
  });
}

/// The caller's references keep the columns alive.
Batch batch_of(const Column& reference, const Column& candidate, std::optional<const Column*> counts) {
  const auto borrow = [](const Column* column) { return ColumnPtr(ColumnPtr(), column); };
  return {borrow(&reference), borrow(&candidate), borrow(counts.value_or(nullptr))};
}

}  // namespace

void bind_engine(nb::module_& module) {
  using Counts = std::optional<const Column*>;
  bind_sources(module);
  bind_options(module);
  module.def("read_sources", read_sources);
  module.def("read_verbatim", [](const Column& reference, const Column& candidate, Counts counts) {
    return without_gil({reference.size()}, [&](const Execution& execution) {
      return read_verbatim(batch_of(reference, candidate, counts), execution);
    });
  });
  nb::class_<Accumulator>(module, "Accumulator")
      .def(nb::init<>())
      .def("add",
           [](Accumulator& self, const Column& reference, const Column& candidate, Counts counts,
              Threads threads) {
             run_without_gil({reference.size(), threads}, [&](const Execution& execution) {
               self.add(batch_of(reference, candidate, counts), execution);
             });
           })
      .def("read", [](Accumulator& self, const InputOptions& options, Threads threads) {
        // Its size is known only under its lock, so the work is taken to be long.
        return without_gil({UINT64_MAX, threads},
                           [&](const Execution& execution) { return self.read(options, execution); });
      });
}

}  // namespace clustcmp::python

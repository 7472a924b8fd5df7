#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "batches.hpp"
#include "bindings.hpp"
#include "commands/check_options.hpp"
#include "formats/tree/tree_store.hpp"
#include "frame_store.hpp"
#include "pickles.hpp"
#include "report/figures.hpp"
#include "report/matrix.hpp"
#include "report/sweep.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

using Words = const std::vector<nb::bytes>&;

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
  module.def("parse_short_count", parse_short_count);
  nb::class_<InputOptions>(module, "Options")
      .def("__init__",
           [](InputOptions* self, Words ignore_reference, Words singletons_reference, Words ignore_candidate,
              Words singletons_candidate) {
             new (self) InputOptions();
             self->wording = keyword_wording;
             self->reference_rules = {to_strings(ignore_reference), to_strings(singletons_reference)};
             self->candidate_rules = {to_strings(ignore_candidate), to_strings(singletons_candidate)};
           })
      .def("set_missing",
           [](InputOptions& self, Words words) { self.missing = MissingWords(to_strings(words)); })
      .def_rw("id", &InputOptions::id)
      .def_rw("by_position", &InputOptions::by_position)
      .def_rw("common_items", &InputOptions::common_items)
      .def_rw("join_memory", &InputOptions::join_memory)
      .def("set_reference_sample",
           [](InputOptions& self, const std::string& how) { self.reference_sample = find_sampling(how); })
      .def("allows_one_sided", &InputOptions::allows_one_sided)
      .def_rw("all_items", &InputOptions::all_items)
      .def_rw("by_file", &InputOptions::by_file)
      .def_rw("header", &InputOptions::header)
      .def_rw("stack", &InputOptions::stack)
      .def_rw("lists_reference", &InputOptions::lists_reference)
      .def_rw("lists_candidate", &InputOptions::lists_candidate)
      .def_rw("allow_unwritten", &InputOptions::allow_unwritten);
}

void bind_commands(nb::module_& module) {
  using Names = const ScoreOptions::Names&;
  using Others = const std::vector<std::optional<Source>>&;
  nb::class_<ScoreOptions>(module, "ScoreOptions")
      .def("__init__", [](ScoreOptions* self, Names pairings, Names indices, bool bits, bool objects,
                          Names iou, const std::optional<nb::bytes>& background) {
        new (self) ScoreOptions{pairings, indices,
                                bits,     objects,
                                iou,      background ? std::optional(to_string(*background)) : std::nullopt};
      });
  nb::class_<Command>(module, "Command")
      .def("__init__",
           [](Command* self, const std::vector<Source>& sides, Others others, const InputOptions& options,
              const ScoreOptions& scores) {
             new (self) Command{{.reference = sides.at(0),
                                 .candidates = {sides.begin() + 1, sides.end()},
                                 .extras = {others.at(0), others.at(1), others.at(2)},
                                 .features = others.at(3),
                                 .options = options},
                                scores};
           })
      .def("set_renamings",
           [](Command& self, const std::vector<Source>& tables) { self.input.renamings = tables; })
      .def("set_locate", [](Command& self, std::uint64_t clusters) { self.input.locate = clusters; })
      .def("add_output", [](Command& self, const std::string& option, const nb::bytes& path) {
        self.outputs[option] = to_string(path);
      });
}

Reading compare(const Command& command, WorkSize size, Threads threads) {
  return without_gil({size, threads}, [&](const Execution& execution) {
    return run_compare(command, {Ranks(), execution}).value();
  });
}

nb::tuple sweep(const Command& command, WorkSize size, Threads threads) {
  std::vector<Reading> readings;
  const Sweep all = without_gil({size, threads}, [&](const Execution& execution) {
    return run_sweep(command, {Ranks(), execution},
                     [&](Reading reading) { readings.push_back(std::move(reading)); });
  });
  const nb::dict best;
  for (const auto& [index, pick] : picks_of(all.results, all.asked))
    best[index.c_str()] = pick != nullptr ? to_str(pick->candidate_source, "surrogateescape") : nb::none();
  return nb::make_tuple(sweep_text(all.results, all.asked), sweep_svg(all.results, all.asked),
                        std::move(readings), best,
                        columns_of(std::bind_front(list_sweep, std::span(all.results), all.asked), 0));
}

nb::tuple matrix(Command command, WorkSize size, Threads threads) {
  command.input.candidates.insert(command.input.candidates.begin(), command.input.reference);
  const MatrixResult result = without_gil({size, threads}, [&](const Execution& execution) {
    return run_matrix(command, {Ranks(), execution});
  });
  const nb::dict indices;
  for (const IndexMatrix& index : result.indices) {
    Buffer<double> flat;
    for (const auto& row : index.values) {
      for (const std::optional<double> value : row) flat.push_back(value.value_or(NAN));
    }
    indices[index.name.c_str()] = to_numpy(std::move(flat));
  }
  return nb::make_tuple(matrix_text(result, keyword_wording), matrix_svg(result),
                        to_list(result.sources, "surrogateescape"), indices,
                        to_list(result.notes, "replace"));
}

Batch batch_of(const Column& reference, const Column& candidate, std::optional<const Column*> counts) {
  return {borrowed(&reference), borrowed(&candidate), borrowed(counts.value_or(nullptr))};
}

}  // namespace

void bind_engine(nb::module_& module) {
  using Counts = std::optional<const Column*>;
  bind_sources(module);
  bind_options(module);
  bind_commands(module);
  module.def("compare", compare);
  module.def("sweep", sweep);
  module.def("matrix", matrix);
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
      // An accumulator's size is known only under its lock.
      .def("merge",
           [](Accumulator& self, Accumulator& other) {
             run_without_gil({unknown_size},
                             [&](const Execution& execution) { self.add(other.total(execution)); });
           })
      .def("score",
           [](Accumulator& self, const InputOptions& options, const ScoreOptions& scores, Threads threads) {
             return without_gil({unknown_size, threads}, [&](const Execution& execution) {
               Command command{{.options = options}, scores};
               prepare(command);
               const ScoreRequest request = score_request(scores, false, options.wording);
               Reading reading = self.read(options, execution);
               reading.score(request, request, execution);
               return reading;
             });
           })
      .def("__getstate__",
           [](Accumulator& self) {
             return to_bytes(without_gil(
                 {unknown_size}, [&](const Execution& execution) { return pickled(self.total(execution)); }));
           })
      .def("__setstate__", [](Accumulator& self, const nb::bytes& bytes) {
        const CountedBatches batches = unpickled_batches(to_string(bytes));
        (new (&self) Accumulator())->add(batches);
      });
}

}  // namespace clustcmp::python

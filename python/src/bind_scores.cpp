#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "clustcmp/core/score.hpp"
#include "engine/read_tables.hpp"
#include "sklearn_scores.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

nb::tuple to_python(const SideSummary& side) {
  return nb::make_tuple(side.clusters, side.size_mean, side.size_std);
}

nb::tuple to_python(const Scores& scores) {
  const nb::dict pairings;
  for (const NamedPairing& named : scores.pairings) {
    pairings[named.name.c_str()] = nb::make_tuple(named.pairing.weight, scores.of_optimal(named.pairing),
                                                  paired_rows_and_columns(named.pairing.column_of_row));
  }
  const nb::dict indices;
  for (const IndexValue& index : scores.indices) indices[index.name.c_str()] = index.value;
  return nb::make_tuple(scores.items, scores.cells, to_python(scores.reference), to_python(scores.candidate),
                        pairings, indices);
}

/// Computes one thing from a table's sums.
template <class Formula>
auto evaluate(const Reading& reading, const Formula& formula) {
  return without_gil({reading.table.cells()}, [&](const Execution& execution) {
    Comparison comparison(reading.table, execution);
    return formula(comparison);
  });
}

/// As scikit-learn's pair confusion matrix lists them.
std::array<std::int64_t, 4> ordered_pairs(Comparison& comparison) {
  const PairCounts pairs = comparison.pair_counts();
  const auto ordered = [](PairCount unordered) {
    if (unordered > INT64_MAX / 2) throw Error("there are too many pairs of items for int64");
    return static_cast<std::int64_t>(2 * unordered);
  };
  return {ordered(pairs.neither), ordered(pairs.candidate_only), ordered(pairs.reference_only),
          ordered(pairs.both)};
}

}  // namespace

void bind_scores(nb::module_& module) {
  using Counted = const Reading&;
  using Names = const std::optional<std::vector<std::string>>&;
  nb::class_<ScoreRequest>(module, "ScoreRequest")
      .def(nb::new_([](Names pairings, Names indices, bool has_features) {
        return make_request(pairings, indices, has_features);
      }));
  module.def("score", [](Counted counted, const ScoreRequest& request, std::optional<int> threads) {
    return to_python(without_gil({counted.table.cells(), threads}, [&](const Execution& execution) {
      return score(counted.table, request, execution,
                   counted.feature_sums ? &*counted.feature_sums : nullptr);
    }));
  });
  module.def("index",
             [](Counted counted, const std::string& name) { return evaluate(counted, find_index(name)); });
  module.def("ordered_pairs", [](Counted counted) { return evaluate(counted, ordered_pairs); });
  module.def("expected_information", [](Counted counted) {
    return evaluate(counted, [](Comparison& sums) { return sums.expected_information().mutual; });
  });
  module.def("normalized_information", [](Counted counted, const std::string& average) {
    return evaluate(counted, [&](Comparison& sums) { return normalized_information(sums, average); });
  });
  module.def("adjusted_information", [](Counted counted, const std::string& average) {
    return evaluate(counted, [&](Comparison& sums) { return adjusted_information(sums, average); });
  });
  module.def("v_measure", [](Counted counted, double beta) {
    return evaluate(counted, [&](Comparison& sums) { return v_measure(sums, beta); });
  });
}

}  // namespace clustcmp::python

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "engine/read_tables.hpp"
#include "sklearn_scores.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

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

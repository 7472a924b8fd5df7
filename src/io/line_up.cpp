#include "io/line_up.hpp"

#include <fmt/format.h>

#include "clustcmp/core/error.hpp"
#include "io/array_source.hpp"

namespace clustcmp {

LinedUp line_up(const InputOptions& options, const Execution& /*execution*/) {
  Source reference = find_source(options.reference);
  Source candidate = options.candidate ? find_source(*options.candidate) : reference;
  LinedUp result{.reference_source = reference.argument,
                 .candidate_source = candidate.argument,
                 .aligned_by = "position"};
  if (!options.candidate) {
    reference.name = "reference", candidate.name = "candidate";
    result.reference_source += ":reference", result.candidate_source += ":candidate";
  }
  result.reference = open_array(reference);
  result.candidate = open_array(candidate);
  if (options.counts) {
    result.counts = open_array(find_source(*options.counts));
  } else if (reference.files == candidate.files && is_saved_array_table(reference)) {
    reference.name = "count";
    result.counts = open_array(reference);
  }
  for (const auto& other : {result.candidate, result.counts}) {
    if (!other || other->size() == result.reference->size()) continue;
    throw Error(fmt::format("{} has {} items, but {} has {}", result.reference->description(),
                            result.reference->size(), other->description(), other->size()));
  }
  return result;
}

}  // namespace clustcmp

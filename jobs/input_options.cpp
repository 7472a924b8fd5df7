#include "input_options.hpp"

namespace clustcmp {

std::vector<Option> with_input_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {
          {"counts", "SOURCE", "each line stands for this many items"},
          {"ignore-reference", "L", "leave out items with this reference label (repeatable)", true},
          {"ignore-candidate", "L", "the same for the candidate", true},
          {"singletons-reference", "L", "make each item with this label its own cluster (repeatable)", true},
          {"singletons-candidate", "L", "the same for the candidate", true},
          {"id", "NAME", "join the sources on this column (repeatable)", true},
          {"by-position", "", "line items up by position, even if they have ids"},
          {"common-items", "", "leave out ids that only one side has"},
          {"header", "", "a text file's first line is a header"},
          {"no-header", "", "a text file's first line is data"},
      });
  return options;
}

InputOptions input_options(const Arguments& arguments) {
  arguments.forbid_together("header", "no-header");
  arguments.forbid_together("by-position", "id");
  arguments.forbid_together("by-position", "common-items");
  InputOptions options;
  options.counts = arguments.text("counts");
  options.id = arguments.texts("id");
  options.by_position = arguments.has("by-position");
  options.common_items = arguments.has("common-items");
  if (arguments.has("header") || arguments.has("no-header")) options.header = arguments.has("header");
  options.reference_rules = {arguments.texts("ignore-reference"), arguments.texts("singletons-reference")};
  options.candidate_rules = {arguments.texts("ignore-candidate"), arguments.texts("singletons-candidate")};
  return options;
}

}  // namespace clustcmp

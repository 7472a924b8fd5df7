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
          {"lists-reference", "", "each line of the reference lists the members of a cluster"},
          {"lists-candidate", "", "the same for the candidate"},
          {"join-memory", "BYTES",
           "what a rank's join may hold at once, such as 2G (default: a third of the free memory)"},
          {"header", "", "a text file's first line is a header"},
          {"no-header", "", "a text file's first line is data"},
          {"missing", "LIST",
           "the words that mean no label in a text file (default: NA, N/A, #N/A, NaN, null)"},
          {"stack", "", "two sets of images are one volume each, with the same labels in all files"},
          {"allow-unwritten", "", "read HDF5 chunks that were never written as the fill value"},
      });
  return options;
}

Request input_request(const Arguments& arguments, const std::vector<std::string>& outputs) {
  arguments.forbid_together("header", "no-header");
  arguments.forbid_together("by-position", "id");
  arguments.forbid_together("by-position", "common-items");
  Request request{.reference = {arguments.operands().front()}};
  for (const std::string& source : std::span(arguments.operands()).subspan(1))
    request.candidates.push_back({source});
  if (const auto source = arguments.text("counts")) request.counts = {*source};
  if (const auto source = arguments.text("features")) request.features = {*source};
  for (const std::string& option : outputs) {
    if (const auto path = arguments.text(option)) request.outputs.emplace_back(*path);
  }

  InputOptions& options = request.options;
  if (auto words = arguments.list("missing")) options.missing = MissingWords(std::move(*words));
  options.join_memory = arguments.number("join-memory", 0, UINT64_MAX);
  options.stack = arguments.has("stack");
  options.lists_reference = arguments.has("lists-reference");
  options.lists_candidate = arguments.has("lists-candidate");
  options.allow_unwritten = arguments.has("allow-unwritten");
  options.id = arguments.texts("id");
  options.by_position = arguments.has("by-position");
  options.common_items = arguments.has("common-items");
  if (arguments.has("header") || arguments.has("no-header")) options.header = arguments.has("header");
  options.reference_rules = {arguments.texts("ignore-reference"), arguments.texts("singletons-reference")};
  options.candidate_rules = {arguments.texts("ignore-candidate"), arguments.texts("singletons-candidate")};
  return request;
}

}  // namespace clustcmp

#include "command_options.hpp"

namespace clustcmp {

std::vector<Option> with_input_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {
          {"counts", "SOURCE", "each line stands for this many items"},
          {"mask", "SOURCE", "compare only the items where this is not 0"},
          {"ignore-reference", "L", "leave out items with this reference label (repeatable)", true},
          {"ignore-candidate", "L", "the same for the candidate", true},
          {"singletons-reference", "L", "make each item with this label its own cluster (repeatable)", true},
          {"singletons-candidate", "L", "the same for the candidate", true},
          {"id", "NAME", "join the sources on this column (repeatable)", true},
          {"by-position", "", "line items up by position, even if they have ids"},
          {"all-items", "", "make an id that one side lacks a cluster of its own there"},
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
          {"bits", "", "give information in bits, not nats"},
      });
  return options;
}

std::vector<Option> with_reference_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {
                     {"by", "SOURCE", "also score each group of items, such as a sample or batch"},
                     {"by-file", "", "score each pair of files, whose labels are their own"},
                     {"map-candidate", "TABLE", "rename the candidate's labels by two columns, from and to"},
                 });
  return with_input_options(std::move(options));
}

Command command_of(const Arguments& arguments, std::size_t first_candidate) {
  arguments.forbid_together("header", "no-header");
  Command command{{.reference = {arguments.operands().front()}},
                  {.pairings = arguments.list("pairing"),
                   .indices = arguments.list("index"),
                   .bits = arguments.has("bits"),
                   .objects = arguments.has("objects"),
                   .iou = arguments.list("iou"),
                   .background = arguments.text("background"),
                   .in_full = arguments.has("json")}};
  for (const std::string option : {"pairs", "clusters", "items", "report", "plot", "save-table", "csv"}) {
    if (const auto path = arguments.text(option)) command.outputs[option] = *path;
  }
  Request& request = command.input;
  for (const std::string& source : std::span(arguments.operands()).subspan(first_candidate))
    request.candidates.push_back({source});
  for (const extra::Kind kind : extra::all) {
    if (const auto source = arguments.text(std::string(extra::options[kind])))
      request.extras[kind] = {*source};
  }
  if (const auto source = arguments.text("features")) request.features = {*source};
  if (const auto source = arguments.text("map-candidate")) request.renamings = {{*source}};
  request.locate = arguments.number("locate", 1, max_clusters);

  InputOptions& options = request.options;
  if (auto words = arguments.list("missing")) options.missing = MissingWords(std::move(*words));
  options.join_memory = arguments.number("join-memory", 1, UINT64_MAX);
  if (const auto name = arguments.text("reference-sample")) options.reference_sample = find_sampling(*name);
  options.all_items = arguments.has("all-items");
  options.by_file = arguments.has("by-file");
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
  return command;
}

}  // namespace clustcmp

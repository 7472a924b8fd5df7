#include "commands/commands.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/memory.hpp"
#include "clustcmp/core/indices/sweep.hpp"
#include "clustcmp/core/pairing/registry.hpp"
#include "commands/check_options.hpp"
#include "formats/files/output_file.hpp"
#include "formats/saved_table.hpp"
#include "report/headline.hpp"
#include "report/html.hpp"
#include "report/matrix.hpp"
#include "report/sheets.hpp"
#include "report/sweep.hpp"

namespace clustcmp {
namespace {

const std::vector<std::string> none;

bool needs_pairing(const std::string& option) { return option != "clusters" && option != "save-table"; }

void check_has_pairing(const std::string& option, bool has_pairing, const Wording& wording) {
  if (needs_pairing(option) && !has_pairing) throw UsageError(wording.option(option) + " needs a pairing");
}

void score(Reading& reading, const ScoreRequest& request, const ScoreRequest& for_groups,
           const ScoreOptions& options, const Execution& execution) {
  reading.score(request, for_groups, execution);
  Result& result = reading.result;
  const auto has_background = [&](std::size_t side) {
    return std::ranges::count(clusters_labelled(reading.labels(side), options.background.value_or("")),
                              true) > 0;
  };
  if (options.background && !has_background(0) && !has_background(1))
    result.notes.push_back("the background " + *options.background +
                           " never occurs, so every cluster is an object");
  result.run.peak_memory_bytes = std::max(result.run.peak_memory_bytes, peak_memory_bytes());
}

}  // namespace

ScoreRequest score_request(const ScoreOptions& options, bool has_features, const Wording& wording) {
  try {
    ScoreRequest request = make_request(options.pairings, options.indices, has_features);
    if (options.objects) request.objects = make_object_request(options.iou, options.background);
    request.in_bits = options.bits;
    return request;
  } catch (const NeedsFeatures& error) {
    throw UsageError(fmt::format("{}, or give {}", error.what(), wording.option("features")));
  }
}

void write_output(const std::string& option, const std::filesystem::path& path, const Reading& reading,
                  const Wording& wording) {
  check_output_name(option, path, wording);
  check_has_pairing(option, reading.result.scores.shown_pairing() != nullptr, wording);
  if (option == "save-table") return save_table(reading.table, path);
  if (option == "report") return write_text(path, to_html(reading));
  if (option == "plot") return write_text(path, heat_map_svg(reading));
  write_sheet(path, std::bind_front(option == "pairs" ? list_pairs : list_clusters, std::cref(reading)));
}

std::optional<Reading> run_compare(Command command, const Crew& crew) {
  prepare(command);
  const InputOptions& options = command.input.options;
  if (options.reference_sample) command.scores.pairings = command.scores.indices = none;
  const ScoreRequest request =
      score_request(command.scores, command.input.features.has_value(), options.wording);
  for (const auto& [option, path] : command.outputs)
    check_has_pairing(option, !request.pairings.empty(), options.wording);
  ScoreRequest for_groups = request;
  std::erase(for_groups.pairings, "centroid");
  if (!command.scores.in_full)
    for_groups = {none, indices_of_groups(request.indices), request.objects, request.in_bits};

  std::optional<Reading> scored;
  read_tables(command.input, crew, [&](Reading reading, const ListItems& list_items) {
    score(reading, request, for_groups, command.scores, crew.ranks.for_root(crew.execution));
    for (const auto& [option, path] : command.outputs) {
      if (option != "items") write_output(option, path, reading, options.wording);
    }
    if (const auto items = command.outputs.find("items"); items != command.outputs.end())
      write_sheet(items->second, [&](const TakeBatch& take) {
        list_items(reading, reading.result.scores.shown_pairing()->pairing, take);
      });
    scored = std::move(reading);
  });
  return scored;
}

Sweep run_sweep(Command command, const Crew& crew, const std::function<void(Reading)>& keep) {
  command.input.purpose = Purpose::sweep;
  prepare(command);
  ScoreOptions& options = command.scores;
  Sweep sweep{make_request(none, options.indices.value_or(none)).indices};
  if (!options.in_full) {
    options.pairings = none;
    options.indices = sweep.asked;
  }
  const ScoreRequest request =
      with_sweep_indices(score_request(options, false, command.input.options.wording));
  const ScoreRequest for_groups{none, {request.indices.front()}, {}, request.in_bits};
  Stopwatch watch;
  read_tables(command.input, crew, [&](Reading reading, const ListItems& /*list_items*/) {
    const Execution execution = crew.execution.within(fmt::format("candidate {}", sweep.results.size() + 1));
    score(reading, request, options.in_full ? request : for_groups, options, crew.ranks.for_root(execution));
    reading.result.run.total_seconds = std::exchange(watch, Stopwatch()).seconds();
    Result& result = sweep.results.emplace_back(reading.result);
    for (NamedPairing& named : result.scores.pairings) release(named.pairing.column_of_row);
    keep(std::move(reading));
  });
  crew.ranks.on_root([&] {
    std::ranges::stable_sort(sweep.results, {},
                             [](const Result& result) { return result.scores.candidate.clusters; });
    for (const auto& [option, path] : command.outputs) {
      if (option == "plot") {
        write_text(path, sweep_svg(sweep.results, sweep.asked));
      } else {
        write_sheet(path, std::bind_front(list_sweep, std::span(sweep.results), sweep.asked));
      }
    }
  });
  return sweep;
}

MatrixResult run_matrix(Command command, const Crew& crew) {
  Request& input = command.input;
  input.purpose = Purpose::matrix;
  input.reference = input.candidates.at(0);
  prepare(command);
  const ScoreOptions options{none, command.scores.indices.value_or(std::vector<std::string>{"adjusted_rand"}),
                             command.scores.bits};
  const ScoreRequest request = score_request(options, false, input.options.wording);
  if (request.indices.empty()) throw UsageError("a matrix needs an index");
  MatrixResult result;
  crew.ranks.on_root([&] {
    result = compare_all_pairs(input, request, crew.ranks.for_root(crew.execution));
    for (const auto& [option, path] : command.outputs) {
      if (option == "plot") {
        write_text(path, matrix_svg(result));
      } else {
        write_sheet(path, std::bind_front(list_matrix, std::cref(result)));
      }
    }
  });
  return result;
}

}  // namespace clustcmp

#include "report/json.hpp"

#include "report/json_object.hpp"

namespace clustcmp {
namespace {

Json side_object(const std::string& source, const SideSummary& side) {
  return {{"source", source},
          {"clusters", side.clusters},
          {"size_mean", side.size_mean},
          {"size_std", side.size_std}};
}

Json pairings_object(const Scores& scores) {
  Json pairings = Json::object();
  for (const auto& [name, pairing, seconds] : scores.pairings) {
    pairings[name] = {{"weight", pairing.weight}, {"pairs", pairing.pairs}};
    if (const auto share = scores.of_optimal(pairing)) pairings[name]["of_optimal"] = *share;
  }
  return pairings;
}

Json indices_object(const Scores& scores) {
  Json indices = Json::object();
  for (const auto& [name, value] : scores.indices) indices[name] = value ? Json(*value) : Json();
  return indices;
}

Json run_object(const RunFigures& run, const Scores& scores) {
  Json seconds{{"count", run.count_seconds}, {"reduce", run.reduce_seconds}};
  for (const NamedPairing& pairing : scores.pairings) seconds[pairing.name] = pairing.seconds;
  seconds["indices"] = scores.index_seconds;
  seconds["total"] = run.total_seconds;
  return {{"version", CLUSTCMP_VERSION},
          {"ranks", run.ranks},
          {"threads", run.threads},
          {"peak_memory_bytes", run.peak_memory_bytes},
          {"seconds", seconds}};
}

}  // namespace

Json json_object(const Result& result) {
  const Scores& scores = result.scores;
  return {{"items", scores.items},
          {"ignored_items", result.left_out.total()},
          {"absent_chunks", result.absent_chunks},
          {"cells", scores.cells},
          {"aligned_by", result.aligned_by()},
          {"reference", side_object(result.reference_source, scores.reference)},
          {"candidate", side_object(result.candidate_source, scores.candidate)},
          {"pairings", pairings_object(scores)},
          {"indices", indices_object(scores)},
          {"run", run_object(result.run, scores)}};
}

std::string json_text(const Json& json) {
  constexpr bool ascii_only = true;  // so that no control character reaches a terminal
  return json.dump(2, ' ', ascii_only, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const Result& result) { return json_text(json_object(result)); }

}  // namespace clustcmp

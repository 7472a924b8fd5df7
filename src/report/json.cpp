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
  for (const auto& [name, value] : scores.indices) indices[name] = or_null(value);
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

Json objects_array(const Scores& scores) {
  Json array = Json::array();
  for (const ObjectScores& objects : scores.objects) {
    Json& entry = array.emplace_back(Json{{"iou", objects.iou},
                                          {"true_positives", objects.true_positives},
                                          {"false_positives", objects.false_positives},
                                          {"false_negatives", objects.false_negatives}});
    for (const auto& [name, share] : objects.shares()) entry[std::string(name)] = share;
  }
  return array;
}

/// All but how it ran.
void add_result(const Result& result, Json& json) {
  const Scores& scores = result.scores;
  const LeftOut& left_out = result.left_out;
  json["items"] = scores.items;
  json["ignored_items"] = left_out.total();
  json["left_out"] = {{"missing", left_out.missing},
                      {"ignored", left_out.ignored},
                      {"masked", left_out.masked},
                      {"only_in_reference", left_out.only_in_reference},
                      {"only_in_candidate", left_out.only_in_candidate}};
  json["absent_chunks"] = result.absent_chunks;
  json["cells"] = scores.cells;
  json["aligned_by"] = result.aligned_by();
  json["reference"] = side_object(result.reference_source, scores.reference);
  json["candidate"] = side_object(result.candidate_source, scores.candidate);
  json["pairings"] = pairings_object(scores);
  json["indices"] = indices_object(scores);
  json["information_unit"] = unit_name(scores.in_bits);
  if (!scores.objects.empty()) json["objects"] = objects_array(scores);
  for (const auto& [name, value, error] : scores.estimates)
    json["estimates"][name] = {{"value", or_null(value)}, {"standard_error", or_null(error)}};
  json["notes"] = result.notes;
  if (result.has_groups) json["groups"] = Json::array();
  for (const Result& group : result.groups) {
    const GroupName& name = group.group;
    add_result(group, json["groups"].emplace_back(
                          Json{{"group", name.is_number ? Json::parse(name.text) : Json(name.text)}}));
  }
}

}  // namespace

Json json_object(const Result& result) {
  Json json;
  add_result(result, json);
  json["run"] = run_object(result.run, result.scores);
  return json;
}

std::string json_text(const Json& json) {
  constexpr bool ascii_only = true;  // so that no control character reaches a terminal
  return json.dump(2, ' ', ascii_only, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const Result& result) { return json_text(json_object(result)); }

}  // namespace clustcmp

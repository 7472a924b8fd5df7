#include "pickles.hpp"

#include "ranks/pack_tables.hpp"

template <>
struct nlohmann::adl_serializer<clustcmp::Table> {
  static void to_json(json& packed, const clustcmp::Table& table) {
    packed = {{"reference", table.reference()}, {"candidate", table.candidate()}, {"counts", table.counts()}};
  }
  static clustcmp::Table from_json(const json& packed) {
    return clustcmp::Table(packed.get<clustcmp::LabelledCounts>());
  }
};

namespace clustcmp {

CLUSTCMP_PACKED(SideSummary, clusters, size_mean, size_std)
CLUSTCMP_PACKED(Pairing<Count>, column_of_row, weight, pairs)
CLUSTCMP_PACKED(NamedPairing, name, pairing)
CLUSTCMP_PACKED(IndexValue, name, value)
CLUSTCMP_PACKED(ObjectScores, iou, true_positives, false_positives, false_negatives, iou_sum)
CLUSTCMP_PACKED(Estimate, name, value, standard_error)
CLUSTCMP_PACKED(Scores, items, cells, reference, candidate, pairings, indices, in_bits, objects, estimates)
CLUSTCMP_PACKED(LeftOut, missing, ignored, masked, only_in_reference, only_in_candidate)
CLUSTCMP_PACKED(GroupName, text, is_number)
CLUSTCMP_PACKED(Result, reference_source, candidate_source, id_columns, is_one_table, left_out, notes, scores,
                absent_chunks, group, groups, has_groups)
CLUSTCMP_PACKED(Spellings, numbers, texts)

namespace python {

CLUSTCMP_PACKED(CountedBatches, counts, items, types)

namespace {

/// All that is needed once a reading is scored, besides its table.
auto parts_of(auto& reading) {
  return std::tie(reading.result, reading.spellings, reading.renaming, reading.group_tables,
                  reading.group_starts, reading.places);
}

constexpr std::string_view version_line = CLUSTCMP_VERSION "\n";

nlohmann::json opened(const std::string& bytes) {
  if (!bytes.starts_with(version_line)) throw Error("this was pickled by another version of clustcmp");
  return nlohmann::json::from_cbor(bytes.begin() + version_line.size(), bytes.end());
}

}  // namespace

std::string pickled(const Reading& reading) {
  return std::string(version_line) + pack(nlohmann::json::array({reading.table, parts_of(reading)}));
}

Reading unpickled_reading(const std::string& bytes) {
  const nlohmann::json packed = opened(bytes);
  Reading reading{packed.at(0).get<Table>()};
  std::size_t place = 0;
  std::apply([&](auto&... parts) { (packed.at(1).at(place++).get_to(parts), ...); }, parts_of(reading));
  return reading;
}

std::string pickled(const CountedBatches& batches) { return std::string(version_line) + pack(batches); }
CountedBatches unpickled_batches(const std::string& bytes) { return opened(bytes).get<CountedBatches>(); }

}  // namespace python
}  // namespace clustcmp

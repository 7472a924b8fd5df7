#pragma once

#include "clustcmp/core/labels/renaming.hpp"
#include "clustcmp/core/table/table.hpp"
#include "ranks/pack.hpp"

// Labels and counts as bytes.

template <>
struct nlohmann::adl_serializer<clustcmp::Labels> {
  using Labels = clustcmp::Labels;
  /// A text's word is its length.
  enum Kind : std::uint8_t { unnamed, negative, other };
  using Parts = std::tuple<bool, clustcmp::Buffer<Kind>, clustcmp::Buffer<std::uint64_t>, std::string>;

  static void to_json(json& packed, const Labels& labels) {
    Parts parts;
    auto& [is_text, kinds, words, bytes] = parts;
    is_text = labels.is_text();
    for (clustcmp::ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
      kinds.push_back(!labels.has_name(cluster)                ? unnamed
                      : !is_text && labels.number(cluster) < 0 ? negative
                                                               : other);
      words.push_back(is_text ? labels.text(cluster).size()
                              : static_cast<std::uint64_t>(labels.number(cluster)));
      if (is_text) bytes += labels.text(cluster);
    }
    packed = parts;
  }

  static void from_json(const json& packed, Labels& labels) {
    const auto [is_text, kinds, words, bytes] = packed.get<Parts>();
    labels = is_text ? Labels::of_text() : Labels();
    for (std::size_t cluster = 0, start = 0; cluster < kinds.size(); ++cluster) {
      const std::uint64_t word = words.at(cluster);
      if (kinds[cluster] == unnamed) {
        labels.append_unnamed();
      } else if (is_text) {
        labels.append(std::string_view(bytes).substr(std::exchange(start, start + word), word));
      } else {
        labels.append(kinds[cluster] == negative ? clustcmp::WholeNumber{static_cast<clustcmp::Key>(word)}
                                                 : word);
      }
    }
  }
};

namespace clustcmp {

CLUSTCMP_PACKED(MatrixArrays<Count>, column_count, starts, columns, weights, narrow_slots, narrow)

inline void to_json(nlohmann::json& packed, const Matrix<Count>& matrix) { packed = matrix.arrays(); }
inline void from_json(const nlohmann::json& packed, Matrix<Count>& matrix) {
  matrix = Matrix<Count>(packed.get<MatrixArrays<Count>>());
}

CLUSTCMP_PACKED(LabelledCounts, reference, candidate, counts)
CLUSTCMP_PACKED(Renaming, from, to)

}  // namespace clustcmp

#include "clustcmp/core/indices/objects.hpp"

#include <algorithm>
#include <numeric>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/labels/label_rules.hpp"
#include "clustcmp/core/pairing/pairing.hpp"

namespace clustcmp {
namespace {

IouThreshold parse_threshold(const std::string& text) {
  constexpr std::uint64_t scale = 1'000'000'000'000'000'000;
  const std::optional<WholeNumber> scaled = parse_whole_number(std::string(trim_spaces(text)) + "e18");
  if (!scaled || *scaled < 0 || *scaled > scale)
    throw UsageError("an IoU is a number from 0 to 1 with up to 18 decimals, such as 0.5, not '" + text +
                     "'");
  const std::uint64_t common = std::gcd(static_cast<std::uint64_t>(*scaled), scale);
  return {static_cast<std::uint64_t>(*scaled) / common, scale / common};
}

/// Two objects that overlap.
struct ObjectOverlap {
  ClusterId row;
  ClusterId column;
  Count both;
  Count either;

  [[nodiscard]] double iou() const { return real(both) / real(either); }
  [[nodiscard]] bool reaches(IouThreshold threshold) const {
    return WholeNumber{both} * threshold.bottom >= WholeNumber{either} * threshold.top;
  }
};

/// The true positives among overlaps that ascend by row and column.
std::vector<ObjectOverlap> pair_objects(const std::vector<ObjectOverlap>& overlaps, const Table& table,
                                        const Execution& execution) {
  // A pair is worth more than all the IoU that doing without it could gain.
  const double worth = std::min<std::size_t>({table.rows(), table.columns(), overlaps.size()});
  MatrixArrays<double> arrays{table.columns(), Buffer<std::uint64_t>(table.rows() + std::size_t{1}, 0)};
  for (const ObjectOverlap& overlap : overlaps) {
    ++arrays.starts[overlap.row + 1];
    arrays.columns.push_back(overlap.column);
    arrays.weights.push_back(worth + overlap.iou());
  }
  std::partial_sum(arrays.starts.begin(), arrays.starts.end(), arrays.starts.begin());
  const Buffer<ClusterId> partners =
      heaviest_pairing(Matrix<double>(std::move(arrays)), execution).column_of_row;
  std::vector<ObjectOverlap> pairs;
  std::ranges::copy_if(overlaps, std::back_inserter(pairs),
                       [&](const ObjectOverlap& overlap) { return partners[overlap.row] == overlap.column; });
  return pairs;
}

}  // namespace

ObjectRequest make_object_request(const std::optional<std::vector<std::string>>& thresholds,
                                  const std::optional<std::string>& background) {
  ObjectRequest request{{}, background.value_or("0")};
  for (const std::string& text : thresholds.value_or(std::vector<std::string>{
           "0.5", "0.55", "0.6", "0.65", "0.7", "0.75", "0.8", "0.85", "0.9", "0.95"})) {
    request.thresholds.push_back(parse_threshold(text));
  }
  if (request.thresholds.empty()) throw UsageError("objects need at least one IoU, such as 0.5");
  return request;
}

std::array<std::pair<std::string_view, double>, 6> ObjectScores::shares() const {
  const auto share = [](double top, Count bottom) { return bottom == 0 ? 0 : top / real(bottom); };
  const Count wrong = false_positives + false_negatives;
  return {{{"precision", share(real(true_positives), true_positives + false_positives)},
           {"recall", share(real(true_positives), true_positives + false_negatives)},
           {"f1", share(2 * real(true_positives), 2 * true_positives + wrong)},
           {"accuracy", share(real(true_positives), true_positives + wrong)},
           {"mean_iou", share(iou_sum, true_positives)},
           {"panoptic_quality", share(2 * iou_sum, 2 * true_positives + wrong)}}};
}

std::vector<ObjectScores> match_objects(const Table& table, const ObjectRequest& request,
                                        const Execution& execution) {
  const std::array background{clusters_labelled(table.reference(), request.background),
                              clusters_labelled(table.candidate(), request.background)};
  const IouThreshold lowest = std::ranges::min(request.thresholds, [](IouThreshold a, IouThreshold b) {
    return WholeNumber{a.top} * b.bottom < WholeNumber{b.top} * a.bottom;
  });
  std::vector<ObjectOverlap> all;
  table.for_each_cell([&](ClusterId row, ClusterId column, Count count) {
    const ObjectOverlap overlap{row, column, count,
                                table.row_sizes()[row] - count + table.column_sizes()[column]};
    if (overlap.reaches(lowest) && !background[0][row] && !background[1][column]) all.push_back(overlap);
  });

  const std::array<Count, 2> objects{static_cast<Count>(std::ranges::count(background[0], false)),
                                     static_cast<Count>(std::ranges::count(background[1], false))};
  std::vector<ObjectScores> scores;
  std::vector<ObjectOverlap> pairs;
  for (const IouThreshold threshold : request.thresholds) {
    pairs.clear();
    std::ranges::copy_if(all, std::back_inserter(pairs),
                         [&](const ObjectOverlap& overlap) { return overlap.reaches(threshold); });
    // Past one half, no object has a choice.
    if (2 * threshold.top <= threshold.bottom && !pairs.empty())
      pairs = pair_objects(pairs, table, execution);
    PreciseSum sum;
    for (const ObjectOverlap& pair : pairs) sum += pair.iou();
    scores.push_back(
        {threshold.value(), pairs.size(), objects[1] - pairs.size(), objects[0] - pairs.size(), sum.value()});
  }
  return scores;
}

}  // namespace clustcmp

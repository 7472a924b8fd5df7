#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clustcmp/core/table/table.hpp"

// Object matching, as in Caicedo et al. (2019), with the panoptic quality of Kirillov et al. (2019).
namespace clustcmp {

/// An intersection over union as an exact fraction, so that 11/20 passes 0.55.
struct IouThreshold {
  std::uint64_t top = 0;
  std::uint64_t bottom = 1;

  [[nodiscard]] double value() const { return static_cast<double>(top) / static_cast<double>(bottom); }
};

struct ObjectRequest {
  std::vector<IouThreshold> thresholds;
  std::string background;  // as a user typed it
};

/// Fills in the defaults. Throws UsageError unless each threshold is a decimal number from 0 to 1.
[[nodiscard]] ObjectRequest make_object_request(const std::optional<std::vector<std::string>>& thresholds,
                                                const std::optional<std::string>& background);

struct ObjectScores {
  double iou = 0;
  Count true_positives = 0;
  Count false_positives = 0;
  Count false_negatives = 0;
  double iou_sum = 0;  // over the true positives

  /// Each share under its name.
  [[nodiscard]] std::array<std::pair<std::string_view, double>, 6> shares() const;
};

/// Every cluster but the background is an object. At each threshold it pairs as many objects as it can among
/// those whose IoU reaches it, and of such pairings takes the one with the largest sum of IoU.
[[nodiscard]] std::vector<ObjectScores> match_objects(const Table& table, const ObjectRequest& request,
                                                      const Execution& execution);

}  // namespace clustcmp

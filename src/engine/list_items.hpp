#pragma once

#include "engine/lined_up.hpp"
#include "engine/reading.hpp"
#include "formats/sheet.hpp"

namespace clustcmp {

/// The reference clusters whose labels each candidate cluster can take, or no_cluster.
struct NewLabels {
  Buffer<ClusterId> paired;
  Buffer<ClusterId> majority;
  std::vector<bool> is_singleton;  // by a rule, so that its label does not tell which cluster an item is in

  /// `pairing` may be null.
  NewLabels(const Reading& reading, const Pairing<Count>* pairing);
};

/// For one rank alone. Reads the items once more, and gives a row for each: in the candidate's order, and
/// then those that only the reference has. It passes over the items that an option leaves out.
void list_items(const LinedUp& input, const Reading& reading, const Pairing<Count>& pairing, const Run& run,
                const TakeBatch& take);

}  // namespace clustcmp

#pragma once

#include "engine/lined_up.hpp"
#include "engine/reading.hpp"

namespace clustcmp {

/// Collective. Reads the items once more to fill in Reading::places, for the `most` clusters of each side
/// with the largest part of the variation of information. `reading` is null on all ranks but 0.
void locate(std::size_t most, const LinedUp& input, const std::optional<Renaming>& renaming, Reading* reading,
            const Run& run);

}  // namespace clustcmp

#pragma once

#include "engine/reading.hpp"
#include "formats/sheet.hpp"

// The tables of a scored reading, as docs/output.md describes them.
namespace clustcmp {

/// Each cluster with its partner in the shown pairing.
void list_pairs(const Reading& reading, const TakeBatch& take);

/// Each cluster with what became of it.
void list_clusters(const Reading& reading, const TakeBatch& take);

}  // namespace clustcmp

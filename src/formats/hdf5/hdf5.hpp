#pragma once

#include "formats/format.hpp"

namespace clustcmp {

/// HDF5, and with it AnnData and loom.
[[nodiscard]] Format hdf5_format();

}  // namespace clustcmp

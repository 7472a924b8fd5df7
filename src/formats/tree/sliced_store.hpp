#pragma once

#include "formats/store.hpp"

namespace clustcmp {

/// A store of arrays in which a name may end in a slice, as in labels[5:45,:,10:]. The slice alone stands for
/// that part of the only array.
[[nodiscard]] StorePtr with_slices(StorePtr arrays);

}  // namespace clustcmp

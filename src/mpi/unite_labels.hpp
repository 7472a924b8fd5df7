#pragma once

#include "ranks/ranks.hpp"

namespace clustcmp {

/// Collective. Unites all ranks' labels of one side, which are text on all ranks or on none. In each round
/// every rank unites one range of about `range_words`. Only the last may be without a name.
[[nodiscard]] UnitedLabels unite_labels(const Labels& local, const Ranks& ranks, std::size_t range_words);

}  // namespace clustcmp

#pragma once

#include "engine/request.hpp"
#include "engine/run.hpp"

namespace clustcmp {

/// True if a source is a pipe, which only one process can read.
[[nodiscard]] bool reads_a_stream(const Request& request);

/// Collective. Rank 0 finds the files, and the ranks open a share each.
[[nodiscard]] OpenSources open_sources(const Request& request, const Run& run);

}  // namespace clustcmp

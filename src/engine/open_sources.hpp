#pragma once

#include "engine/request.hpp"
#include "engine/run.hpp"

namespace clustcmp {

/// True if a source is a pipe, which only one process can read.
[[nodiscard]] bool reads_a_stream(const Request& request);

/// Collective. Rank 0 finds the files, and the ranks open a share each.
[[nodiscard]] OpenSources open_sources(const Request& request, const Run& run);

/// Collective. The tables that rename the candidate's labels, which from now on count as inputs.
[[nodiscard]] std::vector<Source> find_renamings(const Request& request, const Run& run);

/// Collective. A source that is no side, with its store.
[[nodiscard]] Source opened(const Source& source, const Run& run);

}  // namespace clustcmp

#pragma once

#include "plan/survey.hpp"

namespace clustcmp {

struct ChosenColumns {
  ChosenColumn reference;
  std::vector<ChosenColumn> candidates = {};
  Extras<ChosenColumn> extras = {};
};

/// Finds the column of each source, with globs expanded, and settles the header of every store in use. It
/// notes the headers and what a user should hear in `plan`. The `candidates` are in one store.
[[nodiscard]] ChosenColumns choose_columns(Survey& survey, const OpenSources& sources,
                                           std::span<const OpenSource> candidates,
                                           const InputOptions& options, Plan& plan);

/// The column that a source names, or the only one that it can mean. Throws Error, listing the choices.
[[nodiscard]] ChosenColumn choose_column(Survey& survey, const OpenSource& source);

}  // namespace clustcmp

#pragma once

#include "commands/commands.hpp"

namespace clustcmp {

/// Throws UsageError if an output's name has the extension of another format.
void check_output_name(const std::string& option, const std::filesystem::path& path, const Wording& wording);

/// Throws UsageError for options that do not go together. Notes the outputs in the request.
void prepare(Command& command);

}  // namespace clustcmp

#pragma once

#include <string>
#include <string_view>

// Names of files and of columns.

namespace clustcmp {

/// The order in which part-2 comes before part-10.
[[nodiscard]] bool naturally_before(std::string_view left, std::string_view right);

/// True if the names are the same but for the case of ASCII letters.
[[nodiscard]] bool same_name(std::string_view left, std::string_view right);

/// True for the headers that people commonly give to ids.
[[nodiscard]] bool is_usual_id_name(std::string_view name);

[[nodiscard]] bool is_glob(std::string_view name);
[[nodiscard]] bool matches_glob(const std::string& glob, const std::string& name);

}  // namespace clustcmp

#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "engine/result.hpp"

namespace clustcmp {

using Json = nlohmann::ordered_json;

[[nodiscard]] inline Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

[[nodiscard]] Json json_object(const Result& result);

/// Indented, with a line end. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(const Json& json);

}  // namespace clustcmp

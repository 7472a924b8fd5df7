#pragma once

#include <nlohmann/json.hpp>

#include "formats/files/input_files.hpp"

namespace clustcmp::zarr {

using Json = nlohmann::json;

enum class Dialect { zarr2, zarr3, n5 };

/// Null if `object` has no such member, or is no object.
[[nodiscard]] const Json& member(const Json& object, const std::string& name);

/// A string without its quotes, and any other value as JSON.
[[nodiscard]] std::string text_of(const Json& value);

/// What a directory says of itself. One that says nothing is an N5 group.
struct Node {
  std::filesystem::path directory;
  Dialect dialect = Dialect::n5;
  bool is_array = false;
  Json document;  // for a Zarr 2 group, its attributes

  [[nodiscard]] const Json& attributes() const {
    return dialect == Dialect::zarr3 || (dialect == Dialect::zarr2 && is_array)
               ? member(document, "attributes")
               : document;
  }
};

[[nodiscard]] bool is_node(const std::filesystem::path& directory);

/// Throws Error if the metadata is no JSON object, or is past a limit.
[[nodiscard]] Node read_node(const std::filesystem::path& directory, InputFiles& inputs);

}  // namespace clustcmp::zarr

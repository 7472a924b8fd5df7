#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/io/label_column.hpp"
#include "clustcmp/io/source.hpp"
#include "io/array/stored_array.hpp"

// Sources of every format but text. A column joins all the source's files; names are those of the first.

namespace clustcmp {

/// What NAME can be: AnnData's obs columns, loom's column attributes, or else HDF5 datasets, without
/// the leading slash. Ids are left out. An npy file has no names.
[[nodiscard]] std::vector<std::string> array_names(const Source& source);

/// The array that `source.name` names, or the only one. Otherwise throws Error, listing the choices.
[[nodiscard]] std::unique_ptr<LabelColumn> open_array(const Source& source);

/// open_array for each source, or null for a text one. A file that several of them share is opened once.
[[nodiscard]] std::vector<std::unique_ptr<LabelColumn>> open_arrays(const std::vector<Source>& sources);

/// What open_array opens, as raw elements, with an array for each file.
[[nodiscard]] std::vector<StoredArray> open_stored_arrays(const Source& source);

/// The name of the items' own ids, for open_array: AnnData's index or loom's CellID.
[[nodiscard]] std::optional<std::string> array_id_name(const Source& source);

/// The paths, for open_array, of what stands beside the source's array in its group.
[[nodiscard]] std::vector<std::string> array_siblings(const Source& source);

/// True if open_array would find something under `name`.
[[nodiscard]] bool has_array(const Source& source, const std::string& name);

/// The files that hold an HDF5 source's data, which external links and virtual datasets may lead to.
[[nodiscard]] std::vector<std::filesystem::path> linked_files(const Source& source);

/// True if the source holds exactly `reference`, `candidate` and `count`.
[[nodiscard]] bool is_saved_array_table(const Source& source);

}  // namespace clustcmp

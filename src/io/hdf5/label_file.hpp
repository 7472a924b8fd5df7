#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/io/label_column.hpp"
#include "io/array/stored_array.hpp"
#include "io/hdf5/handle.hpp"

namespace clustcmp::hdf5 {

/// An HDF5 file as a set of named label arrays, which knows the layouts of AnnData and loom. It holds the
/// Lock while it lives. A `name` is what a user types; a `path` starts at the root, and may end in a field
/// of a compound dataset.
class LabelFile {
 public:
  explicit LabelFile(std::filesystem::path file);

  [[nodiscard]] hid_t id() const { return id_.get(); }
  /// The names to offer, in natural order.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::optional<std::string> find(const std::string& name) const;
  /// The path for `name`, or the only choice. Otherwise throws Error, listing the choices.
  [[nodiscard]] std::string choose(const std::optional<std::string>& name) const;
  /// The path of the ids of the items that `name` labels.
  [[nodiscard]] std::optional<std::string> id_path(const std::optional<std::string>& name) const;
  /// The paths of whatever else is in the same group or compound dataset as `name`.
  [[nodiscard]] std::vector<std::string> siblings(const std::optional<std::string>& name) const;
  [[nodiscard]] bool is_saved_table() const;
  /// Adds the files that hold the data of the dataset `name`, or of all datasets if none has that name.
  void add_data_files(const std::optional<std::string>& name,
                      std::vector<std::filesystem::path>& files) const;

  [[nodiscard]] std::unique_ptr<LabelColumn> column(const std::string& path) const;
  [[nodiscard]] StoredArray array(const std::string& path) const;

 private:
  [[nodiscard]] Handle object(const std::string& path) const;
  [[nodiscard]] H5O_type_t kind(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> fields(const std::string& dataset) const;
  [[nodiscard]] std::vector<std::string> links(const std::string& group, bool nested) const;
  [[nodiscard]] bool has_parts(const std::string& group, const char* first, const char* second) const;
  [[nodiscard]] bool holds_labels(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> datasets() const;
  [[nodiscard]] std::vector<std::string> item_names() const;
  [[nodiscard]] std::vector<std::string> dataset_names() const;
  [[nodiscard]] std::string describe(const std::string& path) const;
  [[nodiscard]] std::optional<std::string> old_categories(const std::string& path) const;
  [[nodiscard]] std::unique_ptr<LabelColumn> dataset_column(const std::string& path) const;

  Lock lock_;
  std::filesystem::path file_;
  std::string failure_;
  Handle id_;
  std::string item_group_;  // where AnnData or loom keeps a column per name; empty in other files
};

}  // namespace clustcmp::hdf5

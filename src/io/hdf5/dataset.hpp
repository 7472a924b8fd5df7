#pragma once

#include <filesystem>
#include <string>

#include "clustcmp/io/box.hpp"
#include "io/hdf5/handle.hpp"

namespace clustcmp::hdf5 {

/// An open dataset. Hold the Lock while using it.
struct Dataset {
  /// `path` is the dataset's name in the file `location`, and `label` is what messages call it.
  Dataset(hid_t location, const std::string& path, std::string label);

  /// The file that holds it, and its name there: not always the ones given, as links may lead elsewhere.
  [[nodiscard]] std::filesystem::path file() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] H5D_layout_t layout() const { return check(H5Pget_layout(creation.get()), failure); }
  /// Empty unless it is stored in chunks.
  [[nodiscard]] Shape chunk() const;
  /// Throws Error if HDF5 can tell that a part was never written, which it would read as zeros.
  void check_written() const;

  std::string description;
  std::string failure;
  Handle id;
  Handle type;
  Handle creation;  // its property list
  Shape shape;      // a scalar is one item long
};

}  // namespace clustcmp::hdf5

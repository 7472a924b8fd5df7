#pragma once

#include <filesystem>
#include <string>

#include "columns/box.hpp"
#include "formats/format.hpp"
#include "formats/hdf5/handle.hpp"

namespace clustcmp::hdf5 {

/// How to find a dataset again, since thousands of shards cannot stay open.
struct DatasetPlace {
  const ReadOptions& options;
  InputFiles& inputs;
  std::filesystem::path file;
  std::string path;  // in the file, from which links may lead elsewhere
  std::string description;
};

/// Opens an input for reading.
[[nodiscard]] Handle open_input(const std::filesystem::path& file, InputFiles& inputs);

/// An open dataset. Hold the Lock while using it.
struct Dataset : DatasetPlace {
  /// `location` is the place's file.
  Dataset(const DatasetPlace& place, hid_t location);
  explicit Dataset(const DatasetPlace& place) : Dataset(place, open_input(place.file, place.inputs).get()) {}

  /// The file that holds it, at the end of any links.
  [[nodiscard]] std::filesystem::path holder() const;
  [[nodiscard]] H5D_layout_t layout() const { return check(H5Pget_layout(creation.get()), failure); }
  /// Empty unless it is stored in chunks.
  [[nodiscard]] Shape chunk() const;
  /// False if HDF5 can tell that a part was never written, which it reads as the fill value. Unless the
  /// options allow that, it throws Error instead.
  bool check_written() const;

  std::string failure;
  Handle id;
  Handle type;
  Handle creation;  // its property list
  Shape shape;      // a scalar is one item long
};

}  // namespace clustcmp::hdf5

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/hdf5/dataset.hpp"

namespace clustcmp::hdf5 {

/// The sources of a virtual dataset. Where one is missing, HDF5 reads fill values and reports nothing, so
/// we find and check them ourselves; every method throws Error if one is wrong. Hold the Lock.
class VirtualSources {
 public:
  explicit VirtualSources(const Dataset& dataset);

  [[nodiscard]] std::size_t size() const { return mappings_.size(); }
  [[nodiscard]] Dataset open(std::size_t source) const;

  /// True if the dataset is just its sources, whole and end to end, so that they can be read in its place.
  [[nodiscard]] bool are_stacked() const;
  /// Checks that HDF5 will find a value for every item, and keeps it from running out of descriptors
  /// unnoticed for as long as the result lives.
  [[nodiscard]] std::vector<Dataset> open_all() const;

 private:
  struct Mapping {
    std::filesystem::path file;
    std::string name;
    Handle from;  // selections in the source and in the dataset
    Handle to;
    Box bounds;  // of `to`
  };

  [[nodiscard]] Mapping mapping(std::size_t index) const;
  [[nodiscard]] std::uint64_t selected(const Handle& selection) const;
  [[nodiscard]] bool fits(const Mapping& mapping, const Dataset& source) const;
  void check_coverage() const;
  [[noreturn]] void refuse(const std::string& problem) const;

  const Dataset& dataset_;
  std::vector<Mapping> mappings_;  // by their first item
};

}  // namespace clustcmp::hdf5

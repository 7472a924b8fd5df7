#include "formats/hdf5/virtual_dataset.hpp"

#include <algorithm>
#include <array>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {
namespace {

namespace fs = std::filesystem;

/// Looks where HDF5 does, which includes the far end of a symbolic link, but not in the current directory,
/// where an unrelated file may have the name.
fs::path source_file(const fs::path& virtual_file, const fs::path& stored) {
  if (stored == ".") return virtual_file;
  std::vector<fs::path> places;
  if (stored.is_absolute()) places.push_back(stored);
  for (const fs::path& beside : {virtual_file, fs::weakly_canonical(virtual_file)})
    places.push_back(beside.parent_path() / (stored.is_absolute() ? stored.filename() : stored));
  const auto found = std::ranges::find_if(places, [](const fs::path& place) {
    std::error_code absent;
    return fs::exists(place, absent);
  });
  return found != places.end() ? *found : places.front();
}

Box bounds_of(const Handle& selection, const Shape& array, const std::string& failure) {
  std::array<hsize_t, H5S_MAX_RANK> first{};
  std::array<hsize_t, H5S_MAX_RANK> last{};
  check(H5Sget_select_bounds(selection.get(), first.data(), last.data()), failure);
  Box box{array};
  for (std::size_t axis = 0; axis < array.size(); ++axis) {
    box.start.push_back(first[axis]);
    box.lengths.push_back(last[axis] - first[axis] + 1);
  }
  return box;
}

/// HDF5 clips values that the type it converts to cannot hold.
bool holds_all_of(hid_t type, hid_t source) {
  if (H5Tequal(type, source) > 0) return true;
  if (H5Tget_class(type) != H5T_INTEGER || H5Tget_class(source) != H5T_INTEGER) return false;
  if (H5Tget_sign(type) == H5Tget_sign(source)) return H5Tget_precision(type) >= H5Tget_precision(source);
  return H5Tget_sign(source) == H5T_SGN_NONE && H5Tget_precision(type) > H5Tget_precision(source);
}

bool selects_all(const Handle& selection) { return H5Sget_select_type(selection.get()) == H5S_SEL_ALL; }

}  // namespace

VirtualSources::VirtualSources(const Dataset& dataset) : dataset_(dataset) {
  std::size_t count = 0;
  check(H5Pget_virtual_count(dataset.creation.get(), &count), dataset.failure);
  for (std::size_t index = 0; index < count; ++index) {
    const Handle to(H5Pget_virtual_vspace(dataset.creation.get(), index), dataset.failure);
    if (selected(to) > 0) mappings_.push_back(mapping(index));
  }
  std::ranges::sort(mappings_, {}, [](const Mapping& mapping) { return mapping.bounds.item(0); });
}

VirtualSources::Mapping VirtualSources::mapping(std::size_t index) const {
  const hid_t list = dataset_.creation.get();
  const auto fetch = [&](auto get) {
    return fetch_name([&](char* text, std::size_t size) { return get(list, index, text, size); });
  };
  Mapping mapping{source_file(dataset_.holder(), fetch(H5Pget_virtual_filename)),
                  fetch(H5Pget_virtual_dsetname),
                  Handle(H5Pget_virtual_srcspace(list, index), dataset_.failure),
                  Handle(H5Pget_virtual_vspace(list, index), dataset_.failure)};
  mapping.bounds = bounds_of(mapping.to, dataset_.shape, dataset_.failure);
  return mapping;
}

std::uint64_t VirtualSources::selected(const Handle& selection) const {
  const hssize_t count = H5Sget_select_npoints(selection.get());
  if (count < 0) refuse("has an open-ended mapping, whose gaps cannot be told from data");
  return count;
}

Dataset VirtualSources::open(std::size_t source) const {
  const Mapping& mapping = mappings_[source];
  const std::string description = mapping.file.string() + ":" + mapping.name;
  try {
    Dataset opened({dataset_.options, dataset_.inputs, mapping.file, mapping.name, description});
    if (opened.layout() == H5D_VIRTUAL) throw Error(description + " is virtual too");
    if (!fits(mapping, opened)) throw Error(description + " is not of the size that was mapped");
    return opened;
  } catch (const Error& cause) {
    refuse(std::string("has a missing or unusable source: ") + cause.what());
  }
}

bool VirtualSources::fits(const Mapping& mapping, const Dataset& source) const {
  if (selects_all(mapping.from)) return volume(source.shape) == selected(mapping.to);
  if (H5Sget_simple_extent_ndims(mapping.from.get()) != std::ssize(source.shape)) return false;
  const Box box = bounds_of(mapping.from, source.shape, dataset_.failure);
  for (std::size_t axis = 0; axis < box.array.size(); ++axis) {
    if (box.start[axis] + box.lengths[axis] > box.array[axis]) return false;
  }
  return true;
}

bool VirtualSources::are_stacked() const {
  std::uint64_t next_item = 0;
  for (std::size_t source = 0; source < size(); ++source) {
    const Box& box = mappings_[source].bounds;
    const bool is_whole_rows = std::equal(box.array.begin() + 1, box.array.end(), box.lengths.begin() + 1);
    if (!is_whole_rows || box.item(0) != next_item || selected(mappings_[source].to) != box.size() ||
        volume(open(source).shape) != box.size()) {
      return false;
    }
    next_item += box.size();
  }
  return next_item > 0 && next_item == volume(dataset_.shape);
}

void VirtualSources::check_coverage() const {
  const Handle covered(H5Dget_space(dataset_.id.get()), dataset_.failure);
  for (const Mapping& mapping : mappings_) {
    if (selects_all(mapping.to)) return;
    check(&mapping == &mappings_.front() ? H5Sselect_copy(covered.get(), mapping.to.get())
                                         : H5Smodify_select(covered.get(), H5S_SELECT_OR, mapping.to.get()),
          dataset_.failure);
  }
  const std::uint64_t gaps = volume(dataset_.shape) - (mappings_.empty() ? 0 : selected(covered));
  if (gaps > 0) refuse("has no source for " + std::to_string(gaps) + " of its items");
}

std::vector<Dataset> VirtualSources::open_all() const {
  check_coverage();
  std::vector<Dataset> sources;
  for (std::size_t source = 0; source < size(); ++source) {
    const Dataset& opened = sources.emplace_back(open(source));
    opened.check_written();
    if (!holds_all_of(dataset_.type.get(), opened.type.get())) {
      refuse("has a type that cannot hold every value of its source " + opened.description);
    }
  }
  return sources;
}

void VirtualSources::refuse(const std::string& problem) const {
  throw Error("the virtual dataset " + dataset_.description + " " + problem);
}

}  // namespace clustcmp::hdf5

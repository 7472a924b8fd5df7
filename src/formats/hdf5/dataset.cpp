#include "formats/hdf5/dataset.hpp"

#include <fmt/format.h>

#include <array>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::hdf5 {

Handle open_input(const std::filesystem::path& file, InputFiles& inputs) {
  Handle opened = open_file(file);
  inputs.check(file);
  return opened;
}

Dataset::Dataset(const DatasetPlace& place, hid_t location)
    : DatasetPlace(place),
      failure("cannot read " + description),
      id(H5Dopen2(location, path.c_str(), H5P_DEFAULT), failure),
      type(H5Dget_type(id.get()), failure),
      creation(H5Dget_create_plist(id.get()), failure) {
  if (const std::filesystem::path linked = holder(); linked != file) inputs.check(linked);
  const Handle space(H5Dget_space(id.get()), failure);
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = check(H5Sget_simple_extent_dims(space.get(), lengths.data(), nullptr), failure);
  shape.assign(lengths.begin(), lengths.begin() + rank);
  if (rank == 0) shape.push_back(check(H5Sget_simple_extent_npoints(space.get()), failure));
}

std::filesystem::path Dataset::holder() const {
  return fetch_name([&](char* text, std::size_t size) { return H5Fget_name(id.get(), text, size); });
}

Shape Dataset::chunk() const {
  if (layout() != H5D_CHUNKED) return {};
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  check(H5Pget_chunk(creation.get(), H5S_MAX_RANK, lengths.data()), failure);
  Shape chunk(lengths.begin(), lengths.begin() + std::ssize(shape));
  if (volume(chunk) == 0) throw Error(description + " is damaged: its chunks have no size");
  return chunk;
}

bool Dataset::check_written() const {
  if (volume(shape) == 0 || layout() == H5D_VIRTUAL) return true;
  if (check(H5Pget_external_count(creation.get()), failure) > 0) {
    throw Error(description +
                " keeps its data in raw external files; copy it into one file with h5repack -l CONTI");
  }
  const Shape cell = chunk();
  hsize_t written = 0;
  std::uint64_t needed = 1;
  if (cell.empty()) {
    written = H5Dget_storage_size(id.get()) > 0 ? 1 : 0;
  } else {
    const Handle space(H5Dget_space(id.get()), failure);
    check(H5Dget_num_chunks(id.get(), space.get(), &written), failure);
    for (std::size_t axis = 0; axis < cell.size(); ++axis) needed *= (shape[axis] - 1) / cell[axis] + 1;
  }
  if (written >= needed || options.allow_unwritten) return written >= needed;
  if (written == 0)
    throw Error(description + " was created but never written; check the program that made it");
  throw Error(
      fmt::format("{} is incomplete: {} of its {} chunks were never written; if the gaps are meant as "
                  "background, give {}",
                  description, needed - written, needed, options.wording.flag("allow-unwritten")));
}

}  // namespace clustcmp::hdf5

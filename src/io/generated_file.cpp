#include "io/generated_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <future>

#include "clustcmp/core/buffer.hpp"
#include "io/generated_format.hpp"

namespace clustcmp {
namespace {

using hdf5::check;
using hdf5::Handle;

constexpr std::uint64_t batch_items = 1 << 20;
constexpr std::size_t task_items = 1 << 17;

constexpr const char* dataset_of(Side side) { return side == Side::reference ? "reference" : "candidate"; }

void create_datasets(hid_t file, hsize_t items, const std::string& failure) {
  const Handle space(H5Screate_simple(1, &items, nullptr), failure);
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE), failure);
  check(H5Pset_alloc_time(layout.get(), H5D_ALLOC_TIME_EARLY), failure);
  check(H5Pset_fill_time(layout.get(), H5D_FILL_TIME_NEVER), failure);
  check(H5Pset_obj_track_times(layout.get(), false), failure);
  for (const Side side : {Side::reference, Side::candidate}) {
    Handle(H5Dcreate2(file, dataset_of(side), H5T_STD_I32LE, space.get(), H5P_DEFAULT, layout.get(),
                      H5P_DEFAULT),
           failure)
        .close(failure);
  }
}

/// Where the file system can, it sets the blocks aside, which speeds up writing and shows a quota at once.
void reserve_blocks(hid_t file, const std::string& failure) {
  void* descriptor = nullptr;
  hsize_t bytes = 0;
  check(H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor), failure);
  check(H5Fget_filesize(file, &bytes), failure);
  if (fallocate(*static_cast<int*>(descriptor), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    throw Error(failure + ": " + std::strerror(errno));
  }
}

// The transfer is independent, HDF5's default: a collective one can report success on a full disk.
void write_labels(hid_t dataset, hsize_t place, std::span<const std::int32_t> labels,
                  const std::string& failure) {
  const hsize_t count = labels.size();
  const Handle memory(H5Screate_simple(1, &count, nullptr), failure);
  const Handle part(H5Dget_space(dataset), failure);
  check(H5Sselect_hyperslab(part.get(), H5S_SELECT_SET, &place, nullptr, &count, nullptr), failure);
  check(H5Dwrite(dataset, H5T_NATIVE_INT32, memory.get(), part.get(), H5P_DEFAULT, labels.data()), failure);
}

/// Passes one side's labels to `write` in order, on the calling thread, while the others draw the next batch.
void in_batches(const Recipe& recipe, Side side, Range items, const Execution& execution,
                const std::function<void(std::span<const std::int32_t>)>& write) {
  const Execution helpers(std::max(execution.threads() - 1, 1U));
  const auto launch =
      execution.threads() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  const auto draw = [&](std::uint64_t first, Buffer<std::int32_t>& labels) {
    labels.resize(std::min(batch_items, items.end - first));
    helpers.for_ranges(labels.size(), task_items, [&](std::size_t begin, std::size_t end) {
      draw_labels(recipe, side, first + begin, std::span(labels).subspan(begin, end - begin));
    });
  };
  Buffer<std::int32_t> ready;
  Buffer<std::int32_t> next;
  draw(items.begin, ready);
  for (std::uint64_t first = items.begin + ready.size(); first < items.end; first += ready.size()) {
    std::future<void> drawn = std::async(launch, draw, first, std::ref(next));
    write(ready);
    drawn.get();
    ready.swap(next);
  }
  write(ready);
}

}  // namespace

GeneratedFile GeneratedFile::create(const std::filesystem::path& path, const std::string& failure,
                                    const Generation& generation, std::uint64_t shard) {
  const hdf5::Lock lock;
  GeneratedFile created(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT), failure);
  write_generated_attributes(created.file_.get(), generation, shard);
  create_datasets(created.file_.get(), items_of_shard(generation, shard).size(), failure);
  reserve_blocks(created.file_.get(), failure);
  return created;
}

GeneratedFile GeneratedFile::open(const std::filesystem::path& path, const std::string& failure) {
  const hdf5::Lock lock;
  return {H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT), failure};
}

GeneratedFile GeneratedFile::open_on_all_ranks(const std::filesystem::path& path,
                                               const std::string& failure) {
  const hdf5::Lock lock;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), failure);
  check(H5Pset_fapl_mpio(access.get(), MPI_COMM_WORLD, MPI_INFO_NULL), failure);
  return {H5Fopen(path.c_str(), H5F_ACC_RDWR, access.get()), failure};
}

void GeneratedFile::fill(const Recipe& recipe, Range items, std::uint64_t place, const Execution& execution,
                         const std::function<void(std::uint64_t)>& wrote) const {
  if (items.size() == 0) return;
  const hdf5::Lock lock;
  for (const Side side : {Side::reference, Side::candidate}) {
    Handle dataset(H5Dopen2(file_.get(), dataset_of(side), H5P_DEFAULT), failure_);
    std::uint64_t written = 0;
    in_batches(recipe, side, items, execution, [&](std::span<const std::int32_t> labels) {
      write_labels(dataset.get(), place + written, labels, failure_);
      written += labels.size();
      wrote(labels.size());
    });
    dataset.close(failure_);
  }
}

void GeneratedFile::close() { file_.close(failure_); }

void GeneratedFile::finish() {
  mark_complete(file_.get());
  close();
}

}  // namespace clustcmp

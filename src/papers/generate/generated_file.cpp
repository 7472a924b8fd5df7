#include "papers/generate/generated_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "clustcmp/core/base/buffer.hpp"
#include "formats/hdf5/generated_format.hpp"

#if CLUSTCMP_MPI
#include "mpi/mpi_ranks.hpp"
#endif

namespace clustcmp {
namespace {

using hdf5::check;
using hdf5::Handle;

constexpr std::uint64_t batch_items = 1 << 20;
constexpr std::size_t task_items = 1 << 15;
constexpr unsigned useful_threads = 6;  // more would only wait for the one that writes

constexpr const char* dataset_of(DrawnSide side) {
  return side == DrawnSide::reference ? "reference" : "candidate";
}

void write_generated_attributes(hid_t file, const Generation& generation, std::uint64_t shard) {
  const Recipe& recipe = generation.recipe;
  hdf5::write_attribute(file, "format", generated_format);
  hdf5::write_attribute(file, "format_version", generated_version);
  hdf5::write_attribute(file, "items", generation.items);
  hdf5::write_attribute(file, "clusters", std::uint64_t{recipe.reference.clusters});
  hdf5::write_attribute(file, "candidate_clusters", std::uint64_t{recipe.candidate.clusters});
  hdf5::write_attribute(file, "reference", name_of(recipe.reference.kind));
  hdf5::write_attribute(file, "candidate", name_of(recipe.candidate.kind));
  hdf5::write_attribute(file, "noise", recipe.noise);
  hdf5::write_attribute(file, "seed", recipe.seed);
  if (generation.shards) {
    hdf5::write_attribute(file, "shards", *generation.shards);
    hdf5::write_attribute(file, "shard", shard);
  }
}

void create_datasets(hid_t file, hsize_t items, const std::string& failure) {
  const Handle space(H5Screate_simple(1, &items, nullptr), failure);
  const Handle layout = hdf5::undated_creation(H5P_DATASET_CREATE, failure);
  check(H5Pset_alloc_time(layout.get(), H5D_ALLOC_TIME_EARLY), failure);
  check(H5Pset_fill_time(layout.get(), H5D_FILL_TIME_NEVER), failure);
  for (const DrawnSide side : {DrawnSide::reference, DrawnSide::candidate}) {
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

/// Passes one side's labels to `write` in order, on the calling thread, which is the one that may call MPI.
/// The other threads start on the next batch meanwhile.
void in_batches(const Recipe& recipe, DrawnSide side, Range items, const Execution& execution,
                const std::function<void(std::span<const std::int32_t>)>& write) {
  Buffer<std::int32_t> ready;
  Buffer<std::int32_t> next;
  const auto write_ready = [&] {
    if (!ready.empty()) write(ready);
    ready.clear();
  };
  const Execution drawing = execution.with_threads(std::min(execution.threads(), useful_threads));
  for (std::uint64_t first = items.begin; first < items.end; first += batch_items) {
    next.resize(std::min(batch_items, items.end - first));
    drawing.for_each(divide_up(next.size(), task_items), [&](std::size_t task, unsigned worker) {
      const std::size_t begin = task * task_items;
      draw_labels(recipe, side, first + begin,
                  std::span(next).subspan(begin, std::min(task_items, next.size() - begin)));
      if (worker == 0) write_ready();
    });
    write_ready();
    ready.swap(next);
  }
  write_ready();
}

}  // namespace

GeneratedFile GeneratedFile::create(const std::filesystem::path& path, const std::string& failure,
                                    const Generation& generation, std::uint64_t shard) {
  const hdf5::Lock lock;
  GeneratedFile created(hdf5::create_file(path, failure), failure);
  write_generated_attributes(created.file_.get(), generation, shard);
  create_datasets(created.file_.get(), items_of_shard(generation, shard).size(), failure);
  reserve_blocks(created.file_.get(), failure);
  return created;
}

GeneratedFile GeneratedFile::open(const std::filesystem::path& path, const std::string& failure) {
  const hdf5::Lock lock;
  return {Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::output_access().get()), failure), failure};
}

GeneratedFile GeneratedFile::open_on_all_ranks(const std::filesystem::path& path, const std::string& failure,
                                               [[maybe_unused]] const Ranks& ranks) {
  const hdf5::Lock lock;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), failure);
#if CLUSTCMP_MPI
  check(H5Pset_fapl_mpio(access.get(), dynamic_cast<const MpiRanks&>(ranks).communicator(), MPI_INFO_NULL),
        failure);
#endif
  return {Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.get()), failure), failure};
}

void GeneratedFile::fill(const Recipe& recipe, Range items, std::uint64_t place, const Execution& execution,
                         const std::function<void(std::uint64_t)>& wrote) const {
  if (items.size() == 0) return;
  const hdf5::Lock lock;
  for (const DrawnSide side : {DrawnSide::reference, DrawnSide::candidate}) {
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
  hdf5::write_attribute(file_.get(), "complete", std::uint64_t{1});
  close();
}

}  // namespace clustcmp

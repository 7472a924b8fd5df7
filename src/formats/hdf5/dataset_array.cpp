#include "formats/hdf5/dataset_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "columns/chunk_reader.hpp"
#include "formats/files/raw_array.hpp"
#include "formats/hdf5/element_type.hpp"
#include "formats/hdf5/filters.hpp"
#include "formats/hdf5/virtual_dataset.hpp"

namespace clustcmp::hdf5 {
namespace {

/// All that readers need to open a dataset anew.
struct ChunkedDataset {
  ArrayHeader header;
  DatasetPlace place;
  MemoryType memory;
  Shape chunk;
  std::vector<H5Z_filter_t> filters;
  std::vector<Dataset> virtual_sources;

  [[nodiscard]] Dataset open() const {
    const Lock lock;
    return Dataset(place);
  }
};

std::vector<hsize_t> as_hsizes(const Shape& shape) { return {shape.begin(), shape.end()}; }

/// Takes a chunk's stored bytes from HDF5, and decodes them outside the lock.
class DirectLoader {
 public:
  explicit DirectLoader(std::shared_ptr<const ChunkedDataset> chunked)
      : chunked_(std::move(chunked)),
        dataset_(chunked_->open()),
        codecs_(codecs_of(chunked_->filters, chunked_->header.element.size).value()) {}

  void load(const Box& box, Chunk& chunk) {
    const std::uint32_t skipped = fetch(as_hsizes(box.start));
    std::vector<Codec> applied;
    for (std::size_t place = 0; place < codecs_.size(); ++place) {
      if ((skipped >> place & 1) == 0) applied.push_back(codecs_[place]);
    }
    try {
      const std::size_t size = volume(chunked_->chunk) * chunked_->header.element.size;
      decode(applied, DecodedSize::around(size), stored_, chunk.bytes);
      if (chunk.bytes.size() != size) throw BadChunk{"has the wrong size"};
    } catch (const BadChunk& bad) {
      throw Error(fmt::format("{} is damaged: the chunk at index {} {}", dataset_.description, box.item(0),
                              bad.problem));
    }
    chunk.strides = strides_of(chunked_->chunk);
  }

 private:
  std::uint32_t fetch(const std::vector<hsize_t>& start) {
    const Lock lock;
    hsize_t size = 0;
    check(H5Dget_chunk_storage_size(dataset_.id.get(), start.data(), &size), dataset_.failure);
    stored_.resize(size);
    std::uint32_t skipped = 0;
    check(H5Dread_chunk(dataset_.id.get(), H5P_DEFAULT, start.data(), &skipped, stored_.data()),
          dataset_.failure);
    return skipped;
  }

  std::shared_ptr<const ChunkedDataset> chunked_;
  Dataset dataset_;
  std::vector<Codec> codecs_;
  Buffer<std::byte> stored_;
};

/// Leaves all the work to HDF5, one thread at a time.
class LibraryLoader {
 public:
  explicit LibraryLoader(std::shared_ptr<const ChunkedDataset> chunked)
      : chunked_(std::move(chunked)), dataset_(chunked_->open()) {}

  void load(const Box& box, Chunk& chunk) {
    chunk.bytes.resize(box.size() * chunked_->header.element.size);
    chunk.strides = strides_of(box.lengths);
    // HDF5 leaves the gaps of a dataset that is never filled as it finds them.
    if (dataset_.options.allow_unwritten) std::ranges::fill(chunk.bytes, std::byte{});
    const Lock lock;
    const std::string& failure = dataset_.failure;
    const std::vector<hsize_t> lengths = as_hsizes(box.lengths);
    const Handle to(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr), failure);
    const Handle from(H5Dget_space(dataset_.id.get()), failure);
    if (box.lengths != box.array) {
      check(H5Sselect_hyperslab(from.get(), H5S_SELECT_SET, as_hsizes(box.start).data(), nullptr,
                                lengths.data(), nullptr),
            failure);
    }
    const Handle transfer(H5Pcreate(H5P_DATASET_XFER), failure);
    check(H5Pset_vlen_mem_manager(
              transfer.get(), allocate_text, &chunk, [](void*, void*) {}, nullptr),
          failure);
    check(H5Dread(dataset_.id.get(), chunked_->memory.type.get(), to.get(), from.get(), transfer.get(),
                  chunk.bytes.data()),
          failure);
  }

 private:
  static void* allocate_text(std::size_t size, void* chunk) noexcept {
    try {
      return static_cast<Chunk*>(chunk)->texts.allocate(size, 1);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  std::shared_ptr<const ChunkedDataset> chunked_;
  Dataset dataset_;
};

template <class Loader>
StoredArray loaded_array(ChunkedDataset whole) {
  const auto chunked = std::make_shared<const ChunkedDataset>(std::move(whole));
  return {chunked->header, chunked->chunk, [chunked] {
            const auto loader = std::make_shared<Loader>(chunked);
            return chunk_reader(chunked->header, chunked->chunk, std::bind_front(&Loader::load, loader));
          }};
}

/// Whole stored chunks, and enough of them to be worth a call of H5Dread.
Shape library_chunk(const ArrayHeader& header, const Shape& stored) {
  constexpr std::uint64_t call_bytes = 1 << 19;
  const std::uint64_t items = call_bytes / header.element.size;
  if (stored.empty()) return run_shape(header.shape, items);
  Shape chunk = grown(stored, header.shape, items);
  chunk[0] *= std::max<std::uint64_t>(items / volume(chunk), 1);
  return chunk;
}

/// The chunks of a virtual dataset's first source, which are our best guess at all of them.
Shape source_chunk(const Dataset& source, const Shape& shape) {
  Shape chunk = source.chunk();
  if (chunk.empty() || chunk.size() > shape.size()) return {};
  chunk.insert(chunk.begin(), shape.size() - chunk.size(), 1);
  return chunk;
}

bool filters_every_chunk(const Dataset& dataset) {
  unsigned options = 0;
  check(H5Pget_chunk_opts(dataset.creation.get(), &options), dataset.failure);
  return (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) == 0;
}

}  // namespace

StoredArray dataset_array(const Dataset& dataset, const std::optional<std::string>& field) {
  MemoryType memory = memory_type(dataset, field);
  const ArrayHeader header{dataset.description, dataset.shape, memory.element};
  header.check_limits();
  const bool is_whole = dataset.check_written();
  if (volume(header.shape) == 0) return contiguous_array(header, {dataset.inputs, dataset.holder()});
  if (is_whole && memory.as_stored && dataset.layout() == H5D_CONTIGUOUS) {
    return contiguous_array(header, {dataset.inputs, dataset.holder(), H5Dget_offset(dataset.id.get())});
  }
  ChunkedDataset chunked{header, dataset, std::move(memory), dataset.chunk(),
                         filters_of(dataset.creation.get(), dataset.description)};
  if (is_whole && chunked.memory.as_stored && !chunked.chunk.empty() &&
      codecs_of(chunked.filters, header.element.size) && filters_every_chunk(dataset)) {
    return loaded_array<DirectLoader>(std::move(chunked));
  }
  if (dataset.layout() == H5D_VIRTUAL) {
    chunked.virtual_sources = VirtualSources(dataset).open_all();
    for (const Dataset& source : chunked.virtual_sources) {
      std::ignore = filters_of(source.creation.get(), source.description);
    }
    chunked.chunk = source_chunk(chunked.virtual_sources.front(), header.shape);
  }
  chunked.chunk = library_chunk(header, chunked.chunk);
  return loaded_array<LibraryLoader>(std::move(chunked));
}

}  // namespace clustcmp::hdf5

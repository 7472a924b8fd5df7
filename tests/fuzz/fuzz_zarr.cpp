// A libFuzzer target for Zarr's and N5's metadata, shard indices, block headers and codec frames. An input is
// a digit for the dialect, the metadata, a form feed, and the first file of an array of two dimensions.

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "formats/zarr/chunk_files.hpp"

namespace clustcmp::zarr {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_items = 1 << 12;

void write(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

void read_start(const fs::path& store) {
  InputFiles inputs;
  const Node node = read_node(store, inputs);
  if (!node.is_array) return;
  const Layout layout = layout_of(node, "store");
  const std::uint64_t size = volume(layout.shape);
  if (size == 0 || volume(layout.chunk) > most_items || layout.element.size > most_items) return;
  const ColumnPtr column = array_column(chunked_array(layout, store, inputs));
  const Box box = flat_box(size, 0, std::min(size, most_items));
  std::uint64_t items = 0;
  std::string copy;  // so that the sanitizer sees where texts point
  column->reader()->read(box, [&](const Piece& piece) {
    items += piece.size();
    if (const auto* texts = std::get_if<Texts>(&piece.values)) {
      for (const std::string_view text : *texts) copy = text;
    }
  });
  if (items != box.size()) std::abort();
}

void check_store(std::size_t dialect, std::string_view bytes) {
  constexpr std::array metadata_names{"attributes.json", ".zarray", "zarr.json"};
  constexpr std::array chunk_names{"0/0", "0.0", "c/0/0"};
  const fs::path store = fs::temp_directory_path() / ("fuzz-zarr-" + std::to_string(getpid()));
  const std::size_t cut = bytes.find('\f');
  write(store / metadata_names[dialect], bytes.substr(0, cut));
  write(store / chunk_names[dialect], bytes.substr(cut + 1));
  try {
    read_start(store);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with("store") && message.find(store.native()) == std::string_view::npos) throw;
  }
  fs::remove_all(store);
}

}  // namespace
}  // namespace clustcmp::zarr

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0 || data[0] < '1' || data[0] > '3') return -1;
  clustcmp::zarr::check_store(data[0] - '1', {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}

#include "formats/npy/npy.hpp"

#include "formats/npy/npy_array.hpp"
#include "formats/tree/tree_store.hpp"

namespace clustcmp {
namespace {

StorePtr open_npy(const Opening& opening) {
  return array_store(opening, [&inputs = opening.inputs](const std::filesystem::path& path) {
    const std::string start = inputs.open(path).text_at(0, npy_header_bytes);
    return OpenedShard{{read_npy_header(start, path.string()).column({inputs, path})}};
  });
}

}  // namespace

Format npy_format() {
  return {"npy", [](const InputFile&, std::string_view head) { return head.starts_with(npy_magic); },
          open_npy};
}

}  // namespace clustcmp

#include "clustcmp/io/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "clustcmp/core/error.hpp"

namespace clustcmp {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  temporary_ = path_.parent_path() /
               fmt::format(".{}.{:08x}.partial", path_.filename().string(), std::random_device()());
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove_all(temporary_, ignored);
}

void OutputFile::commit() {
  std::error_code failure;
  fs::rename(temporary_, path_, failure);
  if (failure) throw Error(fmt::format("cannot write {}: {}", path_.string(), failure.message()));
}

bool is_temporary(const fs::path& path) { return path.extension() == ".partial"; }

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  OutputFile output(path);
  std::ofstream stream(output.temporary(), std::ios::binary);
  if (stream) write(stream);
  if (stream) stream.close();
  if (!stream) throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  output.commit();
}

}  // namespace clustcmp

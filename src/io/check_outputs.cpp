#include "clustcmp/io/check_outputs.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "clustcmp/core/error.hpp"
#include "clustcmp/io/output_file.hpp"
#include "clustcmp/io/source.hpp"
#include "io/array_source.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& output, std::string_view reason) {
  throw Error(fmt::format("cannot write {}: {}", output.string(), reason));
}

void check_writable(const fs::path& output) {
  const OutputFile trial(output);
  if (!output.has_filename() || fs::is_directory(output)) refuse(output, "it is a directory; name a file");
  if (!std::ofstream(trial.temporary())) refuse(output, std::strerror(errno));
}

void check_not_read(const fs::path& output, const std::string& source) {
  const Source found = find_source(source);
  std::vector<fs::path> inputs = linked_files(found);
  inputs.insert(inputs.end(), found.files.begin(), found.files.end());
  for (const fs::path& input : inputs) {
    std::error_code not_a_file;
    if (fs::equivalent(output, input, not_a_file))
      refuse(output, "it is one of the inputs; choose another name");
  }
}

}  // namespace

void check_outputs(const std::vector<fs::path>& outputs, const InputOptions& inputs) {
  std::set<fs::path> places;
  for (const fs::path& output : outputs) {
    check_writable(output);
    if (!places.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      refuse(output, "two outputs have this name; choose another for one");
    }
    for (const auto& source :
         {std::optional(inputs.reference), inputs.candidate, inputs.counts, inputs.features}) {
      if (source && fs::exists(output)) check_not_read(output, *source);
    }
  }
}

}  // namespace clustcmp

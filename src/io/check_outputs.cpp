#include "clustcmp/io/check_outputs.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "clustcmp/io/output_file.hpp"
#include "clustcmp/io/source.hpp"
#include "io/array_source.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

void check_writable(const fs::path& output) {
  const OutputFile trial(output);
  if (!output.has_filename() || fs::is_directory(output))
    throw_unwritable(output, "it is a directory; name a file");
  if (!std::ofstream(trial.temporary())) throw_unwritable(output, std::strerror(errno));
}

void check_not_read(const fs::path& output, const std::string& source) {
  const Source found = find_source(source);
  std::vector<fs::path> inputs = linked_files(found);
  inputs.insert(inputs.end(), found.files.begin(), found.files.end());
  for (const fs::path& input : inputs) {
    std::error_code not_a_file;
    if (fs::equivalent(output, input, not_a_file))
      throw_unwritable(output, "it is one of the inputs; choose another name");
  }
}

}  // namespace

void check_outputs(const std::vector<fs::path>& outputs, const InputOptions& inputs) {
  std::set<fs::path> places;
  for (const fs::path& output : outputs) {
    check_writable(output);
    if (!places.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw_unwritable(output, "two outputs have this name; choose another for one");
    }
    for (const auto& source :
         {std::optional(inputs.reference), inputs.candidate, inputs.counts, inputs.features}) {
      if (source && fs::exists(output)) check_not_read(output, *source);
    }
  }
}

}  // namespace clustcmp

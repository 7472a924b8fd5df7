#include "formats/hdf5/generated_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

std::string describe_run(hid_t file) {
  const auto number = [&](const char* name) { return hdf5::integer_attribute(file, name).value_or(0); };
  const auto text = [&](const char* name) { return hdf5::text_attribute(file, name).value_or(""); };
  const double noise = hdf5::real_attribute(file, "noise").value_or(0);
  return fmt::format(
      "--items {} --clusters {} --candidate-clusters {} --reference {} --candidate {}{} --seed {} --shards "
      "{}",
      number("items"), number("clusters"), number("candidate_clusters"), text("reference"), text("candidate"),
      noise > 0 ? fmt::format(" --noise {}", noise) : "", number("seed"), number("shards"));
}

}  // namespace

bool is_generated(hid_t file) { return hdf5::text_attribute(file, "format") == generated_format; }

std::optional<Shard> read_shard(hid_t file, const fs::path& path) {
  if (!is_generated(file)) return std::nullopt;
  if (const auto version = hdf5::integer_attribute(file, "format_version"); version > generated_version) {
    throw Error(fmt::format("{} has format version {}, and this clustcmp reads up to {}: use a newer release",
                            path.string(), version.value_or(0), generated_version));
  }
  if (hdf5::integer_attribute(file, "complete") != 1) {
    throw Error(fmt::format("{} is incomplete, as the run that wrote it did not finish: generate it again",
                            path.string()));
  }
  const auto count = hdf5::integer_attribute(file, "shards");
  if (!count) return std::nullopt;
  return Shard{describe_run(file), hdf5::integer_attribute(file, "shard").value_or(0), *count};
}

void check_shards(std::span<const fs::path> files, std::span<const std::optional<Shard>> shards) {
  const auto first = std::ranges::find_if(shards, [](const auto& shard) { return shard.has_value(); });
  if (first == shards.end()) return;
  const Shard model = first->value_or(Shard());
  const fs::path& model_file = files[first - shards.begin()];

  std::vector<std::uint64_t> numbers;
  for (const std::optional<Shard>& shard : shards) {
    const std::string name = files[numbers.size()].string();
    if (!shard) {
      throw Error(fmt::format("{} lies among generated shards but is not one of them: move it away", name));
    }
    if (shard->run != model.run) {
      throw Error(
          fmt::format("the shards mix two runs of generate: {} has {}, but {} has {}. Generate them again",
                      model_file.string(), model.run, name, shard->run));
    }
    numbers.push_back(shard->number);
  }
  for (std::uint64_t place = 0; place < std::max<std::uint64_t>(model.count, numbers.size()); ++place) {
    if (place < numbers.size() && numbers[place] == place) continue;
    if (place < model.count && std::ranges::find(numbers, place) == numbers.end()) {
      throw Error(
          fmt::format("shard {} of the {} that go with {} is missing (they count from 0): restore it, or "
                      "generate them again",
                      place, model.count, model_file.string()));
    }
    throw Error(
        fmt::format("{} holds shard {}, which is repeated or out of order: undo the copy or renaming, or "
                    "generate them again",
                    files[place].string(), numbers[place]));
  }
}

}  // namespace clustcmp

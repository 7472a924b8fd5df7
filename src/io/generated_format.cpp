#include "io/generated_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "clustcmp/core/error.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t format_version = 1;
constexpr std::string_view format_name = "clustcmp generate";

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

void write_generated_attributes(hid_t file, const Generation& generation, std::uint64_t shard) {
  const Recipe& recipe = generation.recipe;
  hdf5::write_attribute(file, "format", format_name);
  hdf5::write_attribute(file, "format_version", format_version);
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

void mark_complete(hid_t file) { hdf5::write_attribute(file, "complete", std::uint64_t{1}); }

bool is_generated(hid_t file) { return hdf5::text_attribute(file, "format") == format_name; }

std::optional<Shard> read_shard(hid_t file, const fs::path& path) {
  if (!is_generated(file)) return std::nullopt;
  if (const auto version = hdf5::integer_attribute(file, "format_version"); version > format_version) {
    throw Error(fmt::format("{} has format version {}, and this clustcmp reads up to {}: use a newer release",
                            path.string(), version.value_or(0), format_version));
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

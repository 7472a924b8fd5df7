#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"
#include "job.hpp"
#include "papers/generate/generate.hpp"

namespace clustcmp {
namespace {

std::uint64_t required_number(const Arguments& arguments, const std::string& option, std::uint64_t most) {
  const auto number = arguments.number(option, 1, most);
  if (!number) throw UsageError(fmt::format("generate needs --{}", option));
  return *number;
}

Kind kind_of(const Arguments& arguments, const std::string& side) {
  const std::string name = arguments.text(side).value_or("balanced");
  const bool may_copy = side == "candidate";
  const auto kind = static_cast<Kind>(std::ranges::find(kind_names, name) - kind_names.begin());
  if (kind < Kind::copy || (kind == Kind::copy && may_copy)) return kind;
  throw UsageError(fmt::format("--{} takes {}, not '{}'", side,
                               may_copy ? "balanced, unbalanced or copy" : "balanced or unbalanced", name));
}

double noise_of(const Arguments& arguments) {
  const std::string text = arguments.text("noise").value_or("0");
  if (const auto noise = parse_number(text); noise && *noise >= 0 && *noise <= 1) return *noise;
  throw UsageError(fmt::format("--noise takes a share from 0 to 1, such as 0.1, not '{}'", text));
}

Recipe recipe_of(const Arguments& arguments) {
  Recipe recipe;
  recipe.reference.kind = kind_of(arguments, "reference");
  recipe.reference.clusters = required_number(arguments, "clusters", max_clusters);
  recipe.candidate.kind = kind_of(arguments, "candidate");
  recipe.candidate.clusters =
      arguments.number("candidate-clusters", 1, max_clusters).value_or(recipe.reference.clusters);
  recipe.noise = noise_of(arguments);
  recipe.seed = arguments.number("seed", 0, UINT64_MAX).value_or(recipe.seed);
  const bool is_copy = recipe.candidate.kind == Kind::copy;
  if (!is_copy && arguments.has("noise")) throw UsageError("--noise needs --candidate copy");
  if (is_copy && recipe.candidate.clusters != recipe.reference.clusters) {
    throw UsageError("a copy has as many clusters as the reference, so leave out --candidate-clusters");
  }
  return recipe;
}

void run_generate(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().size() != 1 || arguments.operands()[0].empty()) {
    throw UsageError("generate takes one OUT, the file or directory to write");
  }
  const std::string& path = arguments.operands()[0];
  const std::uint64_t items = required_number(arguments, "items", max_generated_items);
  const auto shards = arguments.number("shards", 1, std::min(items, max_generated_shards));
  generate(path, {recipe_of(arguments), items, shards}, context.ranks, context.execution);
  context.console.note(
      fmt::format("wrote {} items to {} in {:.2f} s", items, path, context.since_start.seconds()));
}

}  // namespace

Job generate_job() {
  return {
      "generate",
      "OUT",
      "Writes two random clusterings to HDF5, as the datasets 'reference' and 'candidate'.",
      "Sizes may end in k, M or G, which are powers of 1,000. The labels depend on the seed, never on\n"
      "the ranks, threads or shards.\n\n"
      "Examples:\n"
      "  clustcmp generate data.h5 --items 10M --clusters 1000 --candidate copy --noise 0.1\n"
      "  mpirun -n 64 clustcmp generate data --items 400M --clusters 10k "
      "--reference unbalanced --shards 64\n",
      {
          {"items", "N", "the number of items"},
          {"clusters", "K", "labels run from 1 to K"},
          {"candidate-clusters", "K", "the same for the candidate alone"},
          {"reference", "KIND", "balanced (uniform, the default) or unbalanced (normal)"},
          {"candidate", "KIND", "balanced (the default), unbalanced, or copy: the reference renamed"},
          {"noise", "P", "the share of a copy's items that are moved at random"},
          {"seed", "S", "the seed of the labels (default: 1)"},
          {"shards", "N", "make OUT a directory of N files, in place of one file"},
      },
      run_generate,
  };
}

}  // namespace clustcmp

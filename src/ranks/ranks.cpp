#include "ranks/ranks.hpp"

#include <optional>

#include "clustcmp/core/table/matrix_builder.hpp"

namespace clustcmp {
namespace {

/// Marks what all_or_none threw, which an outer call among the same ranks passes on.
struct Agreement {
  const Ranks* ranks;
};

template <class Failure>
struct Agreed : Failure, Agreement {
  Agreed(const std::string& message, const Ranks* among) : Failure(message), Agreement{among} {}
};

}  // namespace

std::string describe_failure(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) == nullptr) return failure.what();
  return "out of memory: the table does not fit in the memory that this process may use. Raise the limit "
         "(sbatch --mem, ulimit -v) or run fewer ranks on a node";
}

UnitedLabels Ranks::unite(Labels local) const {
  ClusterMap same = ClusterMap::keeping(local.size());
  return {std::move(local), same.size, std::move(same.places)};
}

void Ranks::all_or_none(const std::function<void()>& step) const {
  if (size() == 1) return step();
  std::optional<std::string> failure;
  bool is_usage = false;
  try {
    step();
  } catch (const std::exception& error) {
    const auto* agreement = dynamic_cast<const Agreement*>(&error);
    if (agreement != nullptr && agreement->ranks == this) throw;
    failure = describe_failure(error);
    is_usage = dynamic_cast<const UsageError*>(&error) != nullptr;
  }
  const auto first = static_cast<int>(all_min(failure ? rank() : size()));
  if (first == size()) return;
  const std::string message = broadcast(failure.value_or(""), first);
  if (all_hold(is_usage || rank() != first)) throw Agreed<UsageError>(message, this);
  throw Agreed<AgreedError>(message, this);
}

}  // namespace clustcmp

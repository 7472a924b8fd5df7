#pragma once

#include <memory>
#include <optional>

#include "engine/ranks.hpp"

namespace clustcmp {

/// Starts MPI if a launcher started this process, and ends it. Alone, MPI is never touched.
class Launch {
 public:
  Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  [[nodiscard]] const Ranks& ranks() const { return *ranks_; }

 private:
  std::unique_ptr<const Ranks> ranks_ = std::make_unique<Ranks>();
};

/// Collective. The cores this rank may use, over the number of ranks on its node that may use them too.
[[nodiscard]] unsigned share_of_cores(const Ranks& ranks);

/// Nothing, unless srun started this process as one of several tasks that have no way to find each other.
[[nodiscard]] std::optional<bool> is_first_task_without_mpi();

/// Ends every rank, if MPI is running.
void abort_all_ranks(int code);

}  // namespace clustcmp

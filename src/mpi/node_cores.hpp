#pragma once

#include <mpi.h>
#include <sched.h>

namespace clustcmp {

/// The cores that the ranks on this rank's node were given.
struct NodeCores {
  cpu_set_t all{};
  int ranks = 0;
  unsigned sharers = 0;  // the ranks that may run on one of this rank's cores, itself included
};

/// Collective.
[[nodiscard]] NodeCores node_cores(MPI_Comm communicator);

/// While it lives, this thread and those it starts may run on `cores`, as far as their control group allows.
class OnCores {
 public:
  explicit OnCores(const cpu_set_t& cores);
  OnCores(const OnCores&) = delete;
  OnCores& operator=(const OnCores&) = delete;
  ~OnCores();

 private:
  cpu_set_t before_;
};

}  // namespace clustcmp

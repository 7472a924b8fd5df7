#include "mpi/node_cores.hpp"

#include <vector>

#include "mpi/check.hpp"

namespace clustcmp {
namespace {

cpu_set_t own_cores() {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  return own;
}

}  // namespace

NodeCores node_cores(MPI_Comm communicator) {
  const cpu_set_t own = own_cores();
  MPI_Comm node = MPI_COMM_NULL;
  int neighbours = 0;
  check_mpi(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  check_mpi(MPI_Comm_size(node, &neighbours));
  std::vector<cpu_set_t> each(neighbours);
  check_mpi(MPI_Allgather(&own, sizeof own, MPI_BYTE, each.data(), sizeof own, MPI_BYTE, node));
  check_mpi(MPI_Comm_free(&node));
  NodeCores found{.ranks = neighbours};
  for (cpu_set_t& cores : each) {
    CPU_OR(&found.all, &found.all, &cores);
    CPU_AND(&cores, &cores, &own);
    if (CPU_COUNT(&cores) > 0) ++found.sharers;
  }
  return found;
}

// If the kernel refuses, the thread stays where it was, which costs only time.
OnCores::OnCores(const cpu_set_t& cores) : before_(own_cores()) {
  sched_setaffinity(0, sizeof cores, &cores);
}

OnCores::~OnCores() { sched_setaffinity(0, sizeof before_, &before_); }

}  // namespace clustcmp

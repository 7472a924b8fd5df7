#include "mpi/world.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "mpi/check.hpp"

namespace clustcmp {
namespace {

MPI_Comm start_mpi() {
  // Parallel HDF5 and our own collectives are called by the main thread alone.
  int provided = 0;
  check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  check_mpi(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  return MPI_COMM_WORLD;
}

}  // namespace

World::World() : ranks_(start_mpi()) {}

World::~World() { MPI_Finalize(); }

unsigned World::share_of_cores() const {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  MPI_Comm node = MPI_COMM_NULL;
  int neighbours = 0;
  check_mpi(MPI_Comm_split_type(ranks_.communicator(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  check_mpi(MPI_Comm_size(node, &neighbours));
  std::vector<cpu_set_t> all(neighbours);
  check_mpi(MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node));
  check_mpi(MPI_Comm_free(&node));
  const auto sharers = std::ranges::count_if(all, [&](cpu_set_t cores) {
    CPU_AND(&cores, &cores, &own);
    return CPU_COUNT(&cores) > 0;
  });
  return std::max(1U, usable_cores() / std::max(1U, static_cast<unsigned>(sharers)));
}

void World::abort(int code) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started != 0 && ended == 0) MPI_Abort(MPI_COMM_WORLD, code);
}

std::string World::library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  check_mpi(MPI_Get_library_version(text.data(), &length));
  std::string name = text.data();
  std::ranges::replace(name, '\t', ' ');
  return name.substr(0, name.find_first_of(",\n"));
}

}  // namespace clustcmp

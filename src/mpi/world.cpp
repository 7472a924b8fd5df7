#include "mpi/world.hpp"

#include <algorithm>
#include <array>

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

#pragma once

#include <optional>
#include <string>

#include "launcher.hpp"
#include "ranks/ranks.hpp"

#if CLUSTCMP_MPI
#include "mpi/world.hpp"
#endif

namespace clustcmp {

/// Joins a launcher's tasks as MPI ranks, until it is destroyed. One task alone never touches MPI.
class Launch {
 public:
  explicit Launch(const Tasks& tasks);

  /// Why the job must not run, if the tasks could not be joined and each would do all of it.
  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }
  [[nodiscard]] const Ranks& ranks() const { return *ranks_; }
  /// Collective. The default number of threads; see MpiRanks::share_cores.
  [[nodiscard]] unsigned share_cores();

  /// Ends this process, and every rank if MPI is running.
  [[noreturn]] static void abort(int code);

 private:
#if CLUSTCMP_MPI
  std::optional<World> world_;
#endif
  Ranks alone_;
  const Ranks* ranks_ = &alone_;
  std::optional<std::string> refusal_;
};

}  // namespace clustcmp

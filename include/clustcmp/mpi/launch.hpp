#pragma once

#include "clustcmp/mpi/communicator.hpp"

namespace clustcmp {

/// Starts MPI if a launcher started this process, and ends it. Alone, MPI is never touched.
class Launch {
 public:
  /// Throws Error under an srun that gives its tasks no way to find each other.
  Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  [[nodiscard]] const Communicator& ranks() const { return ranks_; }

 private:
  Communicator ranks_;
};

/// Collective. The cores this rank may use, over the number of ranks on its node that may use them too.
[[nodiscard]] unsigned share_of_cores(const Communicator& ranks);

/// A terminate handler: prints the exception and ends every rank with exit code 1.
[[noreturn]] void abort_all_ranks() noexcept;

}  // namespace clustcmp

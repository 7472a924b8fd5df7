#pragma once

#include <optional>

#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

/// Starts MPI if a launcher started this process, and ends it. Alone, MPI is never touched.
class Launch {
 public:
  Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  [[nodiscard]] const Ranks& ranks() const { return mpi_ ? *mpi_ : alone_; }
  /// Collective. The default number of threads; see MpiRanks::share_cores.
  [[nodiscard]] unsigned share_cores() { return mpi_ ? mpi_->share_cores() : usable_cores(); }

 private:
  Ranks alone_;
  std::optional<MpiRanks> mpi_;
};

/// Nothing, unless srun started this process as one of several tasks that have no way to find each other.
[[nodiscard]] std::optional<bool> is_first_task_without_mpi();

/// Ends every rank, if MPI is running.
void abort_all_ranks(int code);

}  // namespace clustcmp

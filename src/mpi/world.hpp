#pragma once

#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

/// Starts MPI, and ends it. A process can do so once.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] MpiRanks& ranks() { return ranks_; }

  /// Ends every rank, if MPI is running.
  static void abort(int code);
  /// The MPI that this program runs on, such as "Open MPI v5.0.11".
  [[nodiscard]] static std::string library();

 private:
  MpiRanks ranks_;
};

}  // namespace clustcmp

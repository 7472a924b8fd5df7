#pragma once

#include <mpi.h>

#include "engine/ranks.hpp"

namespace clustcmp {

/// The ranks of a communicator, which must outlive this and return its errors.
class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm communicator);

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] std::uint64_t all_min(std::uint64_t value) const override;
  [[nodiscard]] std::uint64_t all_max(std::uint64_t value) const override;
  [[nodiscard]] std::uint64_t all_sum(std::uint64_t value) const override;
  void all_sum(std::span<double> values) const override;
  [[nodiscard]] std::string broadcast(std::string bytes, int from) const override;
  void exchange(const Parcels& sent, Parcels& received) const override;
  [[nodiscard]] LabelledCounts reduce(LabelledCounts local, const Execution& execution) const override;

 private:
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace clustcmp

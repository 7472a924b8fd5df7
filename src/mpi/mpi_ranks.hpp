#pragma once

#include <mpi.h>
#include <sched.h>

#include <optional>

#include "ranks/ranks.hpp"

namespace clustcmp {

/// The ranks of a communicator, which must outlive this and return its errors.
class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm communicator);

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  /// Collective. Returns this rank's share of the cores that it may use. From now on rank 0 runs the steps of
  /// on_root on the cores of all the ranks on its node.
  [[nodiscard]] unsigned share_cores();

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int size_of_node() const override;
  [[nodiscard]] std::uint64_t all_min(std::uint64_t value) const override;
  [[nodiscard]] std::uint64_t all_max(std::uint64_t value) const override;
  [[nodiscard]] std::uint64_t all_sum(std::uint64_t value) const override;
  void all_sum(std::span<double> values) const override;
  [[nodiscard]] std::string broadcast(std::string bytes, int from) const override;
  [[nodiscard]] std::vector<std::string> all_gather(std::string bytes) const override;
  void exchange(const Parcels& sent, Parcels& received) const override;
  [[nodiscard]] UnitedLabels unite(Labels local) const override;
  [[nodiscard]] LabelledCounts reduce(LabelledCounts local, const Execution& execution) const override;
  void on_root(const std::function<void()>& step) const override;
  [[nodiscard]] Execution for_root(const Execution& execution) const override;

 private:
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
  std::optional<cpu_set_t> root_cores_;
};

}  // namespace clustcmp

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "clustcmp/core/error.hpp"
#include "clustcmp/core/types.hpp"

namespace clustcmp {

/// A failure that every rank knows of, so all can end in order.
class AgreedError : public Error {
 public:
  using Error::Error;
};

/// An exception as a user should read it.
[[nodiscard]] std::string describe_failure(const std::exception& failure);

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
};

/// Part `index` of [0, count) when it is cut into `parts` nearly equal ones.
[[nodiscard]] Range even_part(std::uint64_t count, std::uint64_t index, std::uint64_t parts);

/// All ranks of the job (MPI_COMM_WORLD), or this process alone, which never calls MPI. Every call but
/// the first four is collective, and is for the main thread.
class Communicator {
 public:
  /// This process alone.
  Communicator() = default;
  /// All ranks. MPI must have been started.
  [[nodiscard]] static Communicator world();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  /// This rank's even share of [0, count).
  [[nodiscard]] Range share(std::uint64_t count) const { return even_part(count, rank_, size_); }

  [[nodiscard]] std::uint64_t all_min(std::uint64_t value) const;
  [[nodiscard]] std::uint64_t all_max(std::uint64_t value) const;
  [[nodiscard]] std::uint64_t all_sum(std::uint64_t value) const;
  /// For sums that may pass 64 bits.
  [[nodiscard]] WholeNumber all_wide_sum(std::uint64_t value) const {
    return (WholeNumber{all_sum(value >> 32)} << 32) + all_sum(value & UINT32_MAX);
  }
  /// Sums in place, element by element.
  void all_sum(std::span<double> values) const;
  [[nodiscard]] std::string broadcast(std::string text, int from = 0) const;

  /// Runs `step`, which must not communicate. If it throws on any rank, every rank throws AgreedError
  /// with the message of the lowest failing rank.
  void all_or_none(const std::function<void()>& step) const;
  /// Runs `step` on rank 0; if it fails, all ranks fail.
  void on_root(const std::function<void()>& step) const {
    all_or_none(is_root() ? step : [] {});
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace clustcmp

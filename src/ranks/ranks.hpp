#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// A failure that every rank knows of, so all can end in order.
class AgreedError : public Error {
 public:
  using Error::Error;
};

/// An exception as a user should read it.
[[nodiscard]] std::string describe_failure(const std::exception& failure);

/// Words for, or from, each rank in turn.
struct Parcels {
  Buffer<std::uint64_t> words;
  std::vector<std::uint64_t> starts{0};  // of each rank's words, and then their end

  [[nodiscard]] int count() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] std::span<const std::uint64_t> of(int rank) const {
    return std::span(words).subspan(starts[rank], starts[rank + 1] - starts[rank]);
  }
};

struct UnitedLabels {
  Labels labels;             // on rank 0 alone
  ClusterId size = 0;        // of the union
  Buffer<ClusterId> places;  // of this rank's labels in it
};

/// The processes that share a job. This class is one process alone, and MpiRanks is several. Every call but
/// the first four is collective, and is for the main thread.
class Ranks {
 public:
  Ranks() = default;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }
  [[nodiscard]] bool is_root() const { return rank() == 0; }
  /// This rank's even share of [0, count). That of rank 0 has the first.
  [[nodiscard]] Range share(std::uint64_t count) const {
    const Range mirrored = even_part(count, size() - 1 - rank(), size());
    return {count - mirrored.end, count - mirrored.begin};
  }

  /// How many of the ranks share this one's memory.
  [[nodiscard]] virtual int size_of_node() const { return 1; }
  [[nodiscard]] virtual std::uint64_t all_min(std::uint64_t value) const { return value; }
  [[nodiscard]] virtual std::uint64_t all_max(std::uint64_t value) const { return value; }
  [[nodiscard]] virtual std::uint64_t all_sum(std::uint64_t value) const { return value; }
  [[nodiscard]] bool all_hold(bool claim) const { return all_min(claim ? 1 : 0) == 1; }
  /// For sums that may pass 64 bits.
  [[nodiscard]] WholeNumber all_wide_sum(std::uint64_t value) const {
    return (WholeNumber{all_sum(value >> 32)} << 32) + all_sum(value & UINT32_MAX);
  }
  /// Sums in place, element by element.
  virtual void all_sum(std::span<double> /*values*/) const {}
  /// Gives every rank the bytes of rank `from`.
  [[nodiscard]] virtual std::string broadcast(std::string bytes, int /*from*/) const { return bytes; }
  /// Gives every rank the bytes of each. Callers keep their sum under 2 GiB.
  [[nodiscard]] virtual std::vector<std::string> all_gather(std::string bytes) const {
    return {std::move(bytes)};
  }
  /// Gives each rank its parcel, and fills `received` with those for this one. Its room is used again, so
  /// that rounds of exchanges are cheap. Callers keep either under 2^31 words.
  virtual void exchange(const Parcels& sent, Parcels& received) const { received = sent; }
  /// Unites all ranks' labels of one side, which are text on all ranks or on none.
  [[nodiscard]] virtual UnitedLabels unite(Labels local) const;
  /// Adds up all ranks' counts; rank 0 gets the sum and the others nothing. A side's labels must be text on
  /// all ranks or on none.
  [[nodiscard]] virtual LabelledCounts reduce(LabelledCounts local, const Execution& /*execution*/) const {
    return local;
  }

  /// Runs `step`. If it throws on one of several ranks, every rank throws the message of the lowest failing
  /// rank, as a UsageError if it was one and else as an AgreedError. The step may communicate only right
  /// after an all_or_none of its own, where the others would meet a rank that has failed.
  void all_or_none(const std::function<void()>& step) const;
  /// Runs `step` on rank 0; if it fails, all ranks fail.
  virtual void on_root(const std::function<void()>& step) const {
    all_or_none(is_root() ? step : [] {});
  }
  /// The execution for steps of on_root, which may have the cores of the ranks that wait. Not collective.
  [[nodiscard]] virtual Execution for_root(const Execution& execution) const { return execution; }
};

/// Who shares a piece of work: all ranks, each on its threads.
struct Crew {
  const Ranks& ranks;
  const Execution& execution;
};

/// Empties `parcels`, and has `write(rank, words)` append each rank's in turn.
template <class Write>
void fill_parcels(Parcels& parcels, const Ranks& ranks, Write write) {
  parcels.words.clear();
  parcels.starts.assign(1, 0);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    write(rank, parcels.words);
    parcels.starts.push_back(parcels.words.size());
  }
}

}  // namespace clustcmp

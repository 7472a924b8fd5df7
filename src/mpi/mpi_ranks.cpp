#include "mpi/mpi_ranks.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <thread>

#include "mpi/check.hpp"
#include "mpi/node_cores.hpp"
#include "mpi/reduce.hpp"
#include "mpi/unite_labels.hpp"

namespace clustcmp {
namespace {

// MPI counts are ints, and collectives are safest well under 2 GiB.
constexpr std::size_t slice_length = std::size_t{1} << 24;

template <class T, class Send>
void in_slices(std::span<T> values, Send send) {
  for (std::size_t done = 0; done < values.size(); done += slice_length) {
    check_mpi(send(values.data() + done, static_cast<int>(std::min(slice_length, values.size() - done))));
  }
}

/// MPI's own waits spin. Here a rank that has waited long naps, and so leaves its core to those at work.
void wait_for(MPI_Request& request) {
  constexpr double spin_seconds = 1e-3;
  constexpr double longest_nap_seconds = 1e-3;
  constexpr double nap_share = 0.03;  // of the wait so far
  const Stopwatch wait;
  for (int done = 0;;) {
    check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    if (done != 0) return;
    if (const double waited = wait.seconds(); waited > spin_seconds)
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(waited * nap_share, longest_nap_seconds)));
  }
}

std::uint64_t all_reduce(std::uint64_t value, MPI_Op operation, MPI_Comm communicator) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, communicator, &request));
  wait_for(request);
  return value;
}

}  // namespace

MpiRanks::MpiRanks(MPI_Comm communicator) : communicator_(communicator) {
  check_mpi(MPI_Comm_rank(communicator, &rank_));
  check_mpi(MPI_Comm_size(communicator, &size_));
}

unsigned MpiRanks::share_cores() {
  const NodeCores cores = node_cores(communicator_);
  if (is_root()) root_cores_ = cores.all;
  return std::max(1U, usable_cores() / std::max(1U, cores.sharers));
}

void MpiRanks::on_root(const std::function<void()>& step) const {
  std::optional<OnCores> widened;
  if (root_cores_) widened.emplace(*root_cores_);
  Ranks::on_root(step);
}

Execution MpiRanks::for_root(const Execution& execution) const {
  if (!root_cores_) return execution;
  const OnCores widened(*root_cores_);
  return execution.with_threads(usable_cores());
}

int MpiRanks::size_of_node() const { return node_cores(communicator_).ranks; }

std::uint64_t MpiRanks::all_min(std::uint64_t value) const {
  return all_reduce(value, MPI_MIN, communicator_);
}
std::uint64_t MpiRanks::all_max(std::uint64_t value) const {
  return all_reduce(value, MPI_MAX, communicator_);
}
std::uint64_t MpiRanks::all_sum(std::uint64_t value) const {
  return all_reduce(value, MPI_SUM, communicator_);
}

void MpiRanks::all_sum(std::span<double> values) const {
  in_slices(values, [&](double* slice, int length) {
    return MPI_Allreduce(MPI_IN_PLACE, slice, length, MPI_DOUBLE, MPI_SUM, communicator_);
  });
}

std::string MpiRanks::broadcast(std::string bytes, int from) const {
  std::uint64_t length = bytes.size();
  check_mpi(MPI_Bcast(&length, 1, MPI_UINT64_T, from, communicator_));
  bytes.resize(length);
  in_slices(std::span(bytes),
            [&](char* slice, int count) { return MPI_Bcast(slice, count, MPI_CHAR, from, communicator_); });
  return bytes;
}

std::vector<std::string> MpiRanks::all_gather(std::string bytes) const {
  const std::uint64_t total = all_sum(bytes.size());
  if (total > INT_MAX)
    all_or_none([] { throw Error("the ranks have more than 2 GiB to tell each other, which is the limit"); });
  const auto length = static_cast<int>(bytes.size());
  std::vector<int> lengths(size_);
  check_mpi(MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, communicator_));
  std::vector<int> starts(size_);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(total, '\0');
  check_mpi(MPI_Allgatherv(bytes.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(),
                           MPI_CHAR, communicator_));
  std::vector<std::string> each(size_);
  for (int rank = 0; rank < size_; ++rank) each[rank] = all.substr(starts[rank], lengths[rank]);
  return each;
}

void MpiRanks::exchange(const Parcels& sent, Parcels& received) const {
  std::vector<std::uint64_t> sizes(size_);
  for (int rank = 0; rank < size_; ++rank) sizes[rank] = sent.of(rank).size();
  received.starts.assign(size_ + 1, 0);
  check_mpi(MPI_Alltoall(sizes.data(), 1, MPI_UINT64_T, &received.starts[1], 1, MPI_UINT64_T, communicator_));
  const std::vector<int> sent_sizes(sizes.begin(), sizes.end());
  const std::vector<int> received_sizes(received.starts.begin() + 1, received.starts.end());
  std::partial_sum(received.starts.begin(), received.starts.end(), received.starts.begin());
  all_or_none([&] {
    if (std::max(sent.starts.back(), received.starts.back()) > INT_MAX)
      throw Error("one exchange between ranks takes more than 16 GiB, which is the limit: run on more ranks");
    received.words.clear();
    received.words.resize(received.starts.back());
  });
  const std::vector<int> sent_starts(sent.starts.begin(), sent.starts.end());
  const std::vector<int> received_starts(received.starts.begin(), received.starts.end());
  check_mpi(MPI_Alltoallv(sent.words.data(), sent_sizes.data(), sent_starts.data(), MPI_UINT64_T,
                          received.words.data(), received_sizes.data(), received_starts.data(), MPI_UINT64_T,
                          communicator_));
}

UnitedLabels MpiRanks::unite(Labels local) const { return unite_labels(local, *this, ReduceSizes().range); }

LabelledCounts MpiRanks::reduce(LabelledCounts local, const Execution& execution) const {
  return reduce_counts(std::move(local), *this, execution);
}

}  // namespace clustcmp

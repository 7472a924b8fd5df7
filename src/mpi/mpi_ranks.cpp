#include "mpi/mpi_ranks.hpp"

#include <algorithm>

#include "mpi/check.hpp"
#include "mpi/reduce.hpp"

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

std::uint64_t all_reduce(std::uint64_t value, MPI_Op operation, MPI_Comm communicator) {
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, communicator));
  return value;
}

}  // namespace

MpiRanks::MpiRanks(MPI_Comm communicator) : communicator_(communicator) {
  check_mpi(MPI_Comm_rank(communicator, &rank_));
  check_mpi(MPI_Comm_size(communicator, &size_));
}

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

LabelledCounts MpiRanks::reduce(LabelledCounts local, const Execution& execution) const {
  return reduce_counts(std::move(local), *this, execution);
}

}  // namespace clustcmp

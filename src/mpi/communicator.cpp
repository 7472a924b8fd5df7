#include "clustcmp/mpi/communicator.hpp"

#include <algorithm>
#include <new>
#include <optional>

#include "mpi/check.hpp"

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

std::uint64_t all_reduce(const Communicator& ranks, std::uint64_t value, MPI_Op operation) {
  if (ranks.size() > 1)
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, MPI_COMM_WORLD));
  return value;
}

}  // namespace

std::string describe_failure(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) == nullptr) return failure.what();
  return "out of memory: the table does not fit in the memory that this process may use. Raise the limit "
         "(sbatch --mem, ulimit -v) or run fewer ranks on a node";
}

Range even_part(std::uint64_t count, std::uint64_t index, std::uint64_t parts) {
  const auto border = [&](std::uint64_t part) {
    return static_cast<std::uint64_t>(__uint128_t{count} * part / parts);
  };
  return {border(index), border(index + 1)};
}

Communicator Communicator::world() {
  Communicator world;
  check_mpi(MPI_Comm_rank(MPI_COMM_WORLD, &world.rank_));
  check_mpi(MPI_Comm_size(MPI_COMM_WORLD, &world.size_));
  return world;
}

std::uint64_t Communicator::all_min(std::uint64_t value) const { return all_reduce(*this, value, MPI_MIN); }
std::uint64_t Communicator::all_max(std::uint64_t value) const { return all_reduce(*this, value, MPI_MAX); }
std::uint64_t Communicator::all_sum(std::uint64_t value) const { return all_reduce(*this, value, MPI_SUM); }

void Communicator::all_sum(std::span<double> values) const {
  if (size_ == 1) return;
  in_slices(values, [](double* slice, int length) {
    return MPI_Allreduce(MPI_IN_PLACE, slice, length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  });
}

std::string Communicator::broadcast(std::string text, int from) const {
  if (size_ == 1) return text;
  std::uint64_t length = text.size();
  check_mpi(MPI_Bcast(&length, 1, MPI_UINT64_T, from, MPI_COMM_WORLD));
  text.resize(length);
  in_slices(std::span(text),
            [&](char* slice, int bytes) { return MPI_Bcast(slice, bytes, MPI_CHAR, from, MPI_COMM_WORLD); });
  return text;
}

void Communicator::all_or_none(const std::function<void()>& step) const {
  std::optional<std::string> failure;
  try {
    step();
  } catch (const std::exception& error) {
    failure = describe_failure(error);
  }
  const auto first = static_cast<int>(all_min(failure ? rank_ : size_));
  if (first < size_) throw AgreedError(broadcast(failure.value_or(""), first));
}

}  // namespace clustcmp

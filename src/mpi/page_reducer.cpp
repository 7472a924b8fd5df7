#include "mpi/page_reducer.hpp"

#include <climits>
#include <cstring>
#include <utility>

#include "mpi/check.hpp"
#include "mpi/page.hpp"

namespace clustcmp {
namespace {

// MPI passes an operation no context of its own.
PageReducer* reducing = nullptr;

}  // namespace

PageReducer::PageReducer(const MpiRanks& ranks, std::size_t page_bytes, Merge merge)
    : ranks_(ranks), merge_(std::move(merge)) {
  page_bytes = padded(page_bytes);
  ranks.all_or_none([&] {
    if (page_bytes > INT_MAX)
      throw Error(
          "one row of the table takes more than 2 GiB, which is the limit under MPI: run clustcmp alone, or "
          "swap the sides");
    page_.assign(page_bytes, std::byte{});
    merged_.resize(page_bytes);
    if (ranks.is_root()) reduced_.resize(page_bytes);
  });
  // A page is one element, so that MPI never cuts it up.
  check_mpi(MPI_Type_contiguous(static_cast<int>(page_bytes / sizeof(std::uint64_t)), MPI_UINT64_T, &type_));
  check_mpi(MPI_Type_commit(&type_));
  check_mpi(MPI_Op_create(operation, /*commute=*/1, &operation_));
}

PageReducer::~PageReducer() {
  MPI_Op_free(&operation_);
  MPI_Type_free(&type_);
}

void PageReducer::reduce() {
  reducing = this;
  check_mpi(MPI_Reduce(page_.data(), reduced_.data(), 1, type_, operation_, 0, ranks_.communicator()));
  if (ranks_.is_root()) page_.swap(reduced_);
}

/// Down a binary tree, so that no rank sends more than two copies. At some sizes Open MPI's MPI_Bcast
/// has rank 0 send to every rank.
void PageReducer::broadcast() {
  const int rank = ranks_.rank();
  if (rank > 0)
    check_mpi(MPI_Recv(page_.data(), 1, type_, (rank - 1) / 2, 0, ranks_.communicator(), MPI_STATUS_IGNORE));
  for (const int child : {2 * rank + 1, 2 * rank + 2}) {
    if (child < ranks_.size()) check_mpi(MPI_Send(page_.data(), 1, type_, child, 0, ranks_.communicator()));
  }
}

void PageReducer::operation(void* in, void* in_out, int* pages, MPI_Datatype* /*type*/) {
  const std::span<std::byte> merged = reducing->merged_;
  for (std::size_t offset = 0; offset < *pages * merged.size(); offset += merged.size()) {
    std::byte* const right = static_cast<std::byte*>(in_out) + offset;
    reducing->merge_(static_cast<const std::byte*>(in) + offset, right, merged);
    std::memcpy(right, merged.data(), header_of(merged.data()).used_bytes);
  }
}

}  // namespace clustcmp

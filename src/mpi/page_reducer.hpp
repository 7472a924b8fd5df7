#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>
#include <span>

#include "clustcmp/core/base/buffer.hpp"
#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

/// MPI_Reduce over pages of one size, with a merge of our own as the operation. All calls are collective.
class PageReducer {
 public:
  using Merge =
      std::function<void(const std::byte* left, const std::byte* right, std::span<std::byte> merged)>;

  PageReducer(const MpiRanks& ranks, std::size_t page_bytes, Merge merge);
  PageReducer(const PageReducer&) = delete;
  PageReducer& operator=(const PageReducer&) = delete;
  ~PageReducer();

  /// Where a rank puts its page before reduce(), and where rank 0 finds the merged one after it.
  [[nodiscard]] std::span<std::byte> page() { return page_; }
  void reduce();
  /// Gives every rank rank 0's page.
  void broadcast();

 private:
  static void operation(void* in, void* in_out, int* pages, MPI_Datatype* type);

  const MpiRanks& ranks_;
  Merge merge_;
  Buffer<std::byte> page_;
  Buffer<std::byte> reduced_;
  Buffer<std::byte> merged_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op operation_ = MPI_OP_NULL;
};

}  // namespace clustcmp

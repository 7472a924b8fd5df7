#pragma once

#include <mpi.h>

#include <array>
#include <string>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {

/// Throws with MPI's reason unless `code` is MPI_SUCCESS.
inline void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  MPI_Error_string(code, reason.data(), &length);
  throw Error("MPI failed: " + std::string(reason.data(), length));
}

}  // namespace clustcmp

#pragma once

#include <stdexcept>

namespace clustcmp {

/// Bad input or a failure. The message names the file, the place and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A request that is wrong whatever the input holds, such as an unknown index.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace clustcmp

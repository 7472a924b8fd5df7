#pragma once

#include "plan/plan.hpp"

namespace clustcmp {

/// A `PATH[:NAME]`, or columns that are in memory already.
struct Source {
  std::string argument;                  // with a store, what messages call it
  std::optional<std::string> name = {};  // unless the argument has one
  StorePtr store = nullptr;
};

/// What to read, and how.
struct Request {
  Source reference;
  std::vector<Source> candidates;  // if there is none, `reference` holds both sides
  Purpose purpose = Purpose::compare;
  Extras<Source> extras;
  /// Each gives a reading with the candidate's labels renamed. In a sweep, a glob stands for each of its
  /// files.
  std::vector<Source> renamings;
  std::optional<Source> features;
  InputOptions options;
  std::optional<std::uint64_t> locate;  // how many clusters of each side
  /// The files that the caller will write. They must be writable and be no input, which is checked before the
  /// work, so that a slip of the hand costs nothing.
  std::vector<std::filesystem::path> outputs;
};

}  // namespace clustcmp

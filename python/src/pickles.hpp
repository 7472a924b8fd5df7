#pragma once

#include "batches.hpp"

// What pickle keeps of our objects, for a process with the same version. Loading throws Error for any other.
namespace clustcmp::python {

[[nodiscard]] std::string pickled(const Reading& reading);
[[nodiscard]] Reading unpickled_reading(const std::string& bytes);

[[nodiscard]] std::string pickled(const CountedBatches& batches);
[[nodiscard]] CountedBatches unpickled_batches(const std::string& bytes);

}  // namespace clustcmp::python

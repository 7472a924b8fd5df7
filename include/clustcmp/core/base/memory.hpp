#pragma once

#include <cstdint>
#include <filesystem>

namespace clustcmp {

/// How much more this process can take before the machine, or a control group such as a Slurm job's,
/// runs out. `root` is where /proc and /sys are.
[[nodiscard]] std::uint64_t available_memory_bytes(const std::filesystem::path& root = "/");

/// The most that this process has held.
[[nodiscard]] std::uint64_t peak_memory_bytes();

}  // namespace clustcmp

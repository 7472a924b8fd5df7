#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace clustcmp {

/// How much more this process can take before the machine, or a control group such as a Slurm job's,
/// runs out. `root` is where /proc and /sys are.
[[nodiscard]] std::uint64_t available_memory_bytes(const std::filesystem::path& root = "/");

/// How much more this process may map, if ulimit -v limits that.
[[nodiscard]] std::optional<std::uint64_t> free_address_bytes();

/// The most that this process has held.
[[nodiscard]] std::uint64_t peak_memory_bytes();

}  // namespace clustcmp

#include "clustcmp/core/base/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace clustcmp {
namespace {

namespace fs = std::filesystem;
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `field` in a kernel file, or its first number if `field` is empty.
std::optional<std::uint64_t> read_number(const fs::path& path, std::string_view field = {}) {
  std::ifstream file(path);
  for (std::string word; word != field && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct CgroupVersion {
  std::string_view controller;  // as in /proc/self/cgroup
  std::string_view mount;
  std::string_view limit_file;
  std::string_view used_field;  // of memory.stat; the page cache is left out, as it can be dropped
};
constexpr CgroupVersion cgroup_versions[] = {
    {"::/", "sys/fs/cgroup", "memory.max", "anon"},
    {":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"},
};

std::uint64_t room_in_group(const fs::path& folder, const CgroupVersion& version) {
  const auto limit = read_number(folder / version.limit_file);
  if (!limit) return unlimited;
  return *limit - std::min(*limit, read_number(folder / "memory.stat", version.used_field).value_or(0));
}

}  // namespace

std::uint64_t available_memory_bytes(const fs::path& root) {
  const auto kibibytes = read_number(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t room = kibibytes ? *kibibytes * 1024 : unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const CgroupVersion& version : cgroup_versions) {
      const std::size_t place = line.find(version.controller);
      if (place == std::string::npos) continue;
      fs::path folder = root / version.mount;
      room = std::min(room, room_in_group(folder, version));
      for (const fs::path& part : fs::path(line.substr(place + version.controller.size()))) {
        room = std::min(room, room_in_group(folder /= part, version));
      }
    }
  }
  return room;
}

std::optional<std::uint64_t> free_address_bytes() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  const std::uint64_t mapped = read_number("/proc/self/status", "VmSize:").value_or(0) * 1024;
  return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, mapped);
}

// getrusage would also count what the parent held before it forked.
std::uint64_t peak_memory_bytes() { return read_number("/proc/self/status", "VmHWM:").value_or(0) * 1024; }

}  // namespace clustcmp

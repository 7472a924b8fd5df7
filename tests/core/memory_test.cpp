#include "clustcmp/core/base/memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "clustcmp/core/base/buffer.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

TEST(Memory, TheTightestLimitCounts) {
  const fs::path root = fs::path(::testing::TempDir()) / ("clustcmp-memory-" + std::to_string(getpid()));
  const auto write = [&](const fs::path& file, const char* text) {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  };
  write("proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 10 kB\n");
  EXPECT_EQ(available_memory_bytes(root), 10240);

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "9000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 7000\n");
  EXPECT_EQ(available_memory_bytes(root), 8000);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "500\n");
  write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 600\n");
  EXPECT_EQ(available_memory_bytes(root), 0);
  fs::remove_all(root);
}

TEST(Memory, ABufferThatCannotFitIsRefusedBeforeItIsTouched) {
  EXPECT_THROW(Buffer<char>(available_memory_bytes() + (std::size_t{1} << 30)), std::bad_alloc);
}

}  // namespace
}  // namespace clustcmp

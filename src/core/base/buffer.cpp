#include "clustcmp/core/base/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "clustcmp/core/base/memory.hpp"

namespace clustcmp {
namespace {

constexpr std::align_val_t line_start{cache_line};
constexpr std::size_t huge_page = std::size_t{1} << 21;
// The free memory is looked up each time this much has been asked for, in one block or in many.
constexpr std::size_t checked_bytes = std::size_t{32} << 20;
std::atomic<std::size_t> asked_bytes = 0;

void check_room(std::size_t bytes) {
  const std::size_t before = asked_bytes.fetch_add(bytes);
  if (before % checked_bytes + bytes < checked_bytes) return;
  if (std::max(bytes, checked_bytes) > available_memory_bytes()) throw std::bad_alloc();
}

/// Aligning is slow, and gains a small block nothing. Types that must be aligned fill whole cache lines.
bool needs_no_alignment(std::size_t bytes) {
  constexpr std::size_t most_bytes = 512;
  return bytes < most_bytes && bytes % cache_line != 0;
}

std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) & ~(huge_page - 1); }

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  if (needs_no_alignment(bytes)) return ::operator new(bytes);
  if (bytes < huge_page) return ::operator new(bytes, line_start);
  check_room(bytes);
  const std::size_t length = whole_pages(bytes);
  // One page more, so that an aligned block can be cut from it.
  void* mapped =
      mmap(nullptr, length + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t before = whole_pages(address) - address;
  char* block = static_cast<char*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(block + length, huge_page - before);
  madvise(block, length, MADV_HUGEPAGE);
  return block;
}

void free_bytes(void* block, std::size_t bytes) noexcept {
  if (needs_no_alignment(bytes)) return ::operator delete(block);
  if (bytes < huge_page) return ::operator delete(block, line_start);
  munmap(block, whole_pages(bytes));
}

}  // namespace clustcmp

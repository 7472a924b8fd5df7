#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace clustcmp {

inline constexpr std::size_t cache_line = 64;

/// All but small blocks start on a cache line, and large ones on a huge page. Throws std::bad_alloc if they
/// would not fit in the memory that the process may use, which is sooner than the kernel would kill it.
[[nodiscard]] void* allocate_bytes(std::size_t bytes);
void free_bytes(void* block, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class Other>
  explicit BufferAllocator(const BufferAllocator<Other>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { free_bytes(block, count * sizeof(T)); }
  template <class U>
  void construct(U* place) noexcept(std::is_nothrow_default_constructible_v<U>) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

/// A vector for data that grows with the table. `Buffer<T>(n)` and `resize(n)` leave plain values
/// uninitialised, so that the thread that fills a page is the first to touch it.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

/// Gives a buffer's memory back.
template <class T>
void release(Buffer<T>& buffer) {
  Buffer<T>().swap(buffer);
}

}  // namespace clustcmp

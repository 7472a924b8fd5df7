#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace clustcmp {

/// Readers that one thread makes may share what they decode, and so are for that thread alone. Those that it
/// makes while this lasts share only with each other, and can go to another thread together.
class ReaderGroup {
 public:
  ReaderGroup() : outer_(std::exchange(own, ++groups)) {}
  ReaderGroup(const ReaderGroup&) = delete;
  ReaderGroup& operator=(const ReaderGroup&) = delete;
  ~ReaderGroup() { own = outer_; }

  [[nodiscard]] static std::uint64_t current() { return own; }

 private:
  static inline std::atomic<std::uint64_t> groups = 0;
  static inline thread_local std::uint64_t own = ++groups;

  std::uint64_t outer_;
};

}  // namespace clustcmp

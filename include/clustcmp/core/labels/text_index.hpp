#pragma once

#include <atomic>
#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string_view>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/execution.hpp"

namespace clustcmp {

/// A hash map from texts, which it copies and compares in full, to numbers. Threads may share it. It
/// works on many texts at a time, so that their cache misses overlap.
class TextIndex {
 public:
  using Number = std::uint32_t;
  static constexpr Number absent = UINT32_MAX;

  /// It grows as needed, but is faster when told how many texts, of how many bytes in all, will come.
  explicit TextIndex(std::size_t texts = 0, std::size_t bytes = 0, const Execution& execution = Execution());

  /// Writes each text's number, or `absent`, to `numbers`.
  void find(std::span<const std::string_view> texts, std::span<Number> numbers) const;

  /// Adds each `texts[i]` that is new under the number `first + i`, and writes every text's number to
  /// `numbers`.
  void insert(std::span<const std::string_view> texts, Number first, std::span<Number> numbers);

 private:
  /// The top bits of a text's hash above the place of its entry in `entries_`; 0 if empty.
  using Slot = std::uint64_t;

  [[nodiscard]] Slot load(std::size_t place) const;
  [[nodiscard]] std::size_t home(std::uint64_t hash) const;
  [[nodiscard]] std::size_t after(std::size_t place) const;
  std::size_t next_alike(std::size_t place, std::uint64_t hash, Slot& slot) const;
  [[nodiscard]] const char* entry(Slot slot) const;
  [[nodiscard]] std::uint64_t hash_and_prefetch(std::string_view text) const;
  [[nodiscard]] Slot search(std::string_view text, std::uint64_t hash) const;
  Number link(std::string_view text, std::uint64_t hash, std::size_t entry_place);
  void grow();

  mutable std::shared_mutex growing_;
  Buffer<Slot> slots_;
  Buffer<char> entries_;  // each a number, a length and the text
  std::atomic<std::size_t> claimed_slots_ = 0;
  std::atomic<std::size_t> claimed_bytes_ = 1;  // no entry is at 0, so no full slot is 0
};

}  // namespace clustcmp

#pragma once

#include <cstdint>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"

namespace clustcmp {

/// Numbers texts from 0 in the order of their arrival. It copies them, and compares them in full. It works on
/// many at a time, so that their cache misses overlap.
class TextIndex {
 public:
  using Number = std::uint32_t;

  /// It grows as needed, but is faster when told how many texts will come.
  explicit TextIndex(std::size_t texts = 0);

  /// Writes each text's number to `numbers`. Threads look texts up at the same time, and take turns to add
  /// the new ones. Throws Error past 32 GiB, at 8 bytes more than its length for each.
  void insert(std::span<const std::string_view> texts, std::span<Number> numbers);

  /// These two are for when no thread inserts.
  [[nodiscard]] std::size_t size() const { return addresses_.size(); }
  [[nodiscard]] std::string_view text(Number number) const;
  [[nodiscard]] std::string_view text_while_inserting(Number number);
  /// The same for many, which then wait for the memory together.
  [[nodiscard]] std::vector<std::string_view> texts_while_inserting(std::span<const Number> numbers);

 private:
  /// The top bits of a text's hash above the address of its entry; 0 if empty.
  using Slot = std::uint64_t;
  /// An entry's segment above its place there, in units of a few bytes.
  using Address = std::uint32_t;

  void insert_batch(std::span<const std::string_view> texts, std::span<Number> numbers);
  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return hash >> shift_; }
  [[nodiscard]] std::size_t next_alike(std::size_t place, std::uint64_t hash, Slot& slot) const;
  [[nodiscard]] std::size_t search(std::string_view text, std::uint64_t hash, Slot& slot) const;
  [[nodiscard]] const char* entry(Address address) const;
  [[nodiscard]] Address append(std::string_view text);
  [[nodiscard]] bool lacks_slots(std::size_t more_texts) const;
  [[nodiscard]] std::size_t next_segment_bytes() const;
  void grow(Buffer<Slot> larger);
  void prepare(std::unique_lock<std::mutex>& adding);

  std::shared_mutex growing_;  // guards the addresses of the next two
  Buffer<Slot> slots_;
  std::vector<Buffer<char>> segments_;  // of entries: a number, a length and the text
  int shift_ = 0;

  std::mutex adding_;
  std::size_t used_bytes_ = 0;  // of the last segment
  Buffer<Address> addresses_;   // by number
  Buffer<char> spare_segment_;
  bool is_preparing_ = false;
};

}  // namespace clustcmp

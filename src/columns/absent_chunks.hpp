#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace clustcmp {

/// The chunks that a column's readers found absent, and read as its fill value. It is a set, since several
/// readers may load one chunk. Threads may share it.
class AbsentChunks {
 public:
  /// While one lasts, what this thread notes goes to `chunks`, whatever columns lie between the two.
  class Watch {
   public:
    explicit Watch(AbsentChunks& chunks) : outer_(std::exchange(watched, &chunks)) {}
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { watched = outer_; }

   private:
    AbsentChunks* outer_;
  };

  /// The chunks numbered from 64 times the key on, a bit each.
  using Words = std::unordered_map<std::uint64_t, std::uint64_t>;

  /// `chunk` must differ between arrays, and be the same on all ranks.
  static void note(std::uint64_t chunk) {
    if (watched == nullptr) return;
    const std::scoped_lock lock(watched->mutex_);
    watched->words_[chunk / 64] |= std::uint64_t{1} << chunk % 64;
  }

  /// For when the readers have ended.
  [[nodiscard]] const Words& words() const { return words_; }

 private:
  static inline thread_local AbsentChunks* watched = nullptr;

  std::mutex mutex_;
  Words words_;
};

}  // namespace clustcmp

#pragma once

#include <mutex>
#include <string_view>

#include "clustcmp/core/base/execution.hpp"

namespace clustcmp {

/// Call before any file is opened. Afterwards a write to a closed stream or a broken pipe merely fails.
void guard_standard_streams();

/// A failure is passed over: there is nowhere to report it, and the job's result does not depend on it.
void write_standard_error(std::string_view text);

/// Standard output and standard error. Only rank 0's console speaks, so jobs call it on every rank.
class Console {
 public:
  struct Settings {
    bool speaks = true;
    bool quiet = false;           // no notes and no progress
    bool progress_lines = false;  // plain lines for a log, in place of a terminal's bar
  };

  explicit Console(Settings settings);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  /// Writes a result to standard output. Throws Error if that fails.
  void print(std::string_view text);
  void note(std::string_view text);
  /// Any thread may call this, at any rate.
  void show(const Progress& progress);

 private:
  void erase_bar();

  Settings settings_;
  bool draws_bar_;
  bool bar_visible_ = false;
  Stopwatch clock_;
  double next_update_;
  std::mutex mutex_;
};

}  // namespace clustcmp

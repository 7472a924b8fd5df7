#include "console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "clustcmp/core/base/error.hpp"
#include "launcher.hpp"
#include "report/markup.hpp"

namespace clustcmp {
namespace {

constexpr double bar_delay_seconds = 0.5;
constexpr double bar_seconds = 0.1;
constexpr double line_seconds = 1;
constexpr double line_backoff = 0.05;  // of the time so far, so that a long job's log stays short
constexpr int bar_width = 30;

}  // namespace

void guard_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  // A file of ours would take a closed stream's number, and get what is written to that stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDONLY);
  }
}

void write_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

Console::Console(Settings settings)
    : settings_(settings),
      draws_bar_(!settings.progress_lines && isatty(STDERR_FILENO) != 0),
      next_update_(draws_bar_ ? bar_delay_seconds : 0) {
  settings_.quiet |= !settings.speaks;
}

Console::~Console() { erase_bar(); }

void Console::print(std::string_view text) {
  if (!settings_.speaks) return;
  erase_bar();
  let_launcher_take_messages();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void Console::note(std::string_view text) {
  if (settings_.quiet) return;
  erase_bar();
  write_standard_error(fmt::format("clustcmp: note: {}\n", printable(text)));
}

void Console::show(const Progress& progress) {
  if (settings_.quiet || !(draws_bar_ || settings_.progress_lines)) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const double now = clock_.seconds();
  if (!lock || now < next_update_) return;
  const double share =
      std::min(1.0, static_cast<double>(progress.done) / std::max<double>(1, progress.total));
  const std::string amount =
      progress.total == 0 ? std::to_string(progress.done) : fmt::format("{:.0f}%", 100 * share);
  if (draws_bar_) {
    const std::string filled(progress.total == 0 ? 0 : static_cast<std::size_t>(share * bar_width), '#');
    write_standard_error(fmt::format("\r\033[K[{:.<{}}] {} {}", filled, bar_width, progress.stage, amount));
    bar_visible_ = true;
    next_update_ = now + bar_seconds;
  } else {
    write_standard_error(fmt::format("clustcmp: {:.1f} s: {} {}\n", now, progress.stage, amount));
    next_update_ = now + std::max(line_seconds, line_backoff * now);
  }
}

void Console::erase_bar() {
  if (std::exchange(bar_visible_, false)) write_standard_error("\r\033[K");
}

}  // namespace clustcmp

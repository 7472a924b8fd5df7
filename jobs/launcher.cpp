#include "launcher.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <thread>

namespace clustcmp {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<unsigned> number_variable(const char* name) {
  const std::string_view text = variable(name);
  unsigned number = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
  return is_number ? std::optional(number) : std::nullopt;
}

Tasks counted_tasks(unsigned count, const char* own_variable, Tasks::Kind kind = Tasks::Kind::connectable) {
  if (count <= 1) return {};
  return {.kind = kind, .own = number_variable(own_variable).value_or(0), .at_least = count};
}

Tasks uncounted_tasks(unsigned own) {
  const unsigned on_this_node = number_variable("MPI_LOCALNRANKS").value_or(1);
  return {.kind = Tasks::Kind::connectable,
          .own = own,
          .at_least = std::max(on_this_node, own + 1),
          .first_to_know = on_this_node > 1 ? 0U : 1U};
}

/// A command typed at the shell of `srun --pty` inherits the variables of tasks that never run it. Those that
/// an srun or Hydra in that shell starts inherit SLURM_PTY_PORT too, but not the terminal.
bool is_typed_in_srun_shell() {
  if (variable("SLURM_PTY_PORT").empty() || getsid(0) == getpid()) return false;
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  return terminal >= 0 && close(terminal) == 0;
}

}  // namespace

Tasks launched_tasks() {
  if (const auto count = number_variable("OMPI_COMM_WORLD_SIZE")) {
    Tasks tasks = counted_tasks(*count, "OMPI_COMM_WORLD_RANK");
    tasks.is_local_open_mpi = count == number_variable("OMPI_COMM_WORLD_LOCAL_SIZE");
    return tasks;
  }
  if (const auto own = number_variable("PMI_ID")) return uncounted_tasks(*own);  // Hydra's -pmi-port

  const auto pmix_rank = number_variable("PMIX_RANK");
  const bool has_other_pmix = pmix_rank && !variable("PMIX_NAMESPACE").starts_with("slurm.");
  if (!has_other_pmix && is_typed_in_srun_shell()) return {};
  if (const auto count = number_variable("PMI_SIZE")) return counted_tasks(*count, "PMI_RANK");

  const auto own = pmix_rank ? pmix_rank : number_variable("PMI_RANK");
  if (const auto count = number_variable("SLURM_STEP_NUM_TASKS"); count && !has_other_pmix) {
    return counted_tasks(*count, "SLURM_PROCID", own ? Tasks::Kind::connectable : Tasks::Kind::unconnected);
  }
  return own ? uncounted_tasks(*own) : Tasks{};
}

void let_launcher_take_messages() {
  using namespace std::chrono_literals;
  if (variable("OMPI_COMM_WORLD_SIZE").empty()) return;
  const auto deadline = std::chrono::steady_clock::now() + 2s;  // a script in between may not read them yet
  int unread = 0;
  while (ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
}

}  // namespace clustcmp

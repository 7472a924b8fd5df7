#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "formats/hdf5/handle.hpp"
#include "job.hpp"
#include "launch.hpp"
#include "report/markup.hpp"
#include "stop_signals.hpp"

namespace clustcmp {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

std::vector<Job> all_jobs() {
  return {compare_job(), generate_job(), sweep_job(), matrix_job(), reproduce_job()};
}

std::vector<Option> options_of(const Job& job) {
  std::vector<Option> options = job.options;
  options.push_back({"threads", "N", "threads a rank (default: its share of the cores it may use)"});
  options.push_back({"progress", "", "print progress as plain lines, for a log"});
  options.push_back({"quiet", "", "print no notes and no progress"});
  options.push_back({"help,h", "", "show this help"});
  return options;
}

std::string overview() {
  std::string text = "Compares two clusterings of the same items, alone or under mpirun or srun.\n\nUsage:\n";
  for (const Job& job : all_jobs()) {
    text += fmt::format("  clustcmp {} {}\n      {}\n", job.name, job.operands, job.summary);
  }
  return text +
         "  clustcmp COMMAND --help\n"
         "  clustcmp --version\n\n"
         "Examples:\n"
         "  clustcmp generate data.h5 --items 10M --clusters 1000 --candidate copy --noise 0.1\n"
         "  mpirun -n 2 clustcmp compare data.h5\n"
         "  clustcmp compare cells.h5ad:cell_type cells.h5ad:leiden --report report.html\n";
}

void run(const std::vector<std::string>& words, Launch& launch, const Stopwatch& since_start) {
  const Ranks& ranks = launch.ranks();
  const auto print = [&](const std::string& text) {
    ranks.all_or_none([&] { Console({.speaks = ranks.is_root()}).print(text); });
  };
  if (words.empty()) throw UsageError("no command given");
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print(overview());
  if (words[0] == "--version") return print("clustcmp " CLUSTCMP_VERSION "\n");

  const std::vector<Job> jobs = all_jobs();
  const auto job = std::ranges::find(jobs, words[0], &Job::name);
  if (job == jobs.end()) throw UsageError(fmt::format("there is no command '{}'", words[0]));
  const Arguments arguments({words.begin() + 1, words.end()}, options_of(*job));
  if (arguments.has("help")) {
    return print(fmt::format("Usage: clustcmp {} {} [options]\n{}\n\n{}\n{}", job->name, job->operands,
                             job->summary, job->details, describe(options_of(*job))));
  }

  arguments.forbid_together("quiet", "progress");
  Console console({.speaks = ranks.is_root(),
                   .quiet = arguments.has("quiet"),
                   .progress_lines = arguments.has("progress")});
  const auto asked_threads = arguments.number("threads", 1, max_threads);
  const unsigned threads = asked_threads ? *asked_threads : launch.share_cores();
  const Execution execution(threads, [&](const Progress& progress) { console.show(progress); });
  job->run(arguments, {ranks, execution, console, since_start});
}

/// With no other rank to strand, any failure can unwind and tidy up.
void run_alone(const std::vector<std::string>& words, Launch& launch, const Stopwatch& since_start) {
  try {
    run(words, launch, since_start);
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw AgreedError(describe_failure(error));
  }
}

void print_error(std::string_view message) {
  silence_stop_signals();
  write_standard_error(fmt::format("clustcmp: {}\n", printable(message)));
}

/// For an exception that the ranks have not agreed on.
[[noreturn]] void terminate_all() noexcept {
  try {
    if (std::current_exception()) std::rethrow_exception(std::current_exception());
  } catch (const std::exception& error) {
    print_error(describe_failure(error));
  }
  Launch::abort(exit_failure);
}

int run_and_report(const std::vector<std::string>& words) {
  const Stopwatch since_start;
  const Tasks tasks = launched_tasks();
  watch_stop_signals(tasks.own == 0);
  std::ignore = hdf5::Lock();  // started after MPI, HDF5 would have MPI_Finalize run its clean-up
  Launch launch(tasks);
  if (const auto& refusal = launch.refusal()) {
    if (tasks.own == tasks.first_to_know) {
      print_error(*refusal);
    } else {
      wait_for_speaking_task();
    }
    return exit_failure;
  }
  const auto fail = [&](const std::string& message, int code) {
    if (launch.ranks().is_root()) print_error(message);
    return code;
  };
  try {
    if (launch.ranks().size() == 1) {
      run_alone(words, launch, since_start);
    } else {
      run(words, launch, since_start);
    }
    return 0;
  } catch (const UsageError& error) {
    const bool names_job = !words.empty() && std::ranges::count(all_jobs(), words[0], &Job::name) > 0;
    return fail(fmt::format("{}; see 'clustcmp {}--help'", error.what(), names_job ? words[0] + " " : ""),
                exit_usage);
  } catch (const AgreedError& error) {
    return fail(error.what(), exit_failure);
  }
}

}  // namespace
}  // namespace clustcmp

int main(int argc, char** argv) {
  clustcmp::guard_standard_streams();
  // Nothing else is caught: unwinding one rank alone would strand the others in a collective call.
  std::set_terminate(clustcmp::terminate_all);
  return clustcmp::run_and_report({argv + 1, argv + argc});
}

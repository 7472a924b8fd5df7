#pragma once

#include "ranks/pack.hpp"
#include "ranks/ranks.hpp"

// Work that some ranks do, and whose result all get. Each call is collective, and is a step of
// Ranks::all_or_none, so it may stand within another.

namespace clustcmp {

/// What `work()` gives on each rank, in their order.
template <class Work, class T = std::invoke_result_t<Work>>
[[nodiscard]] std::vector<T> from_each(const Ranks& ranks, Work work) {
  std::vector<T> all;
  if (ranks.size() == 1) {
    all.push_back(work());
    return all;
  }
  std::string own;
  ranks.all_or_none([&] { own = pack(work()); });
  for (const std::string& bytes : ranks.all_gather(std::move(own))) all.push_back(unpack_as<T>(bytes));
  return all;
}

/// The same for vectors, end to end.
template <class Work, class Vector = std::invoke_result_t<Work>>
[[nodiscard]] Vector joined_from_each(const Ranks& ranks, Work work) {
  std::vector<Vector> parts = from_each(ranks, work);
  Vector all = std::move(parts.front());
  for (Vector& part : std::span(parts).subspan(1)) std::ranges::move(part, std::back_inserter(all));
  return all;
}

/// What `work(task)` gives for each task. A rank does those of Ranks::share, on the threads of `execution`.
template <class Work, class T = std::invoke_result_t<Work, std::size_t>>
[[nodiscard]] std::vector<T> share_out(const Ranks& ranks, std::size_t tasks, Work work,
                                       const Execution& execution = Execution()) {
  return joined_from_each(ranks, [&] {
    const Range share = ranks.share(tasks);
    std::vector<T> own(share.size());
    execution.for_each(own.size(),
                       [&](std::size_t task, unsigned /*worker*/) { own[task] = work(share.begin + task); });
    return own;
  });
}

/// What `work()` gives on rank 0.
template <class Work, class T = std::invoke_result_t<Work>>
[[nodiscard]] T from_root(const Ranks& ranks, Work work) {
  if (ranks.size() == 1) return work();
  std::string bytes;
  ranks.on_root([&] { bytes = pack(work()); });
  return unpack_as<T>(ranks.broadcast(std::move(bytes), 0));
}

/// True if `test()` is on some rank.
template <class Test>
[[nodiscard]] bool on_any_rank(const Ranks& ranks, Test test) {
  bool own = false;
  ranks.all_or_none([&] { own = test(); });
  return !ranks.all_hold(!own);
}

}  // namespace clustcmp

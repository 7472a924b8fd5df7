#include "core/labels/text_order.hpp"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "clustcmp/core/base/radix_sort.hpp"

namespace clustcmp {
namespace {

/// Texts that agree before `depth`, and scratch space for them.
struct Tie {
  std::span<PlacedText> texts;
  std::span<PlacedText> spare;
  std::size_t depth = 0;
};

constexpr std::size_t small_tie = 16;
constexpr std::size_t task_texts = 1 << 16;
constexpr std::size_t ahead = 32;

std::uint64_t word_at(std::string_view text, std::size_t depth) {
  std::uint64_t word = 0;
  if (depth + sizeof word <= text.size()) {
    std::memcpy(&word, text.data() + depth, sizeof word);
  } else if (depth < text.size()) {
    text.copy(reinterpret_cast<char*>(&word), sizeof word, depth);
  }
  return be64toh(word);
}

std::size_t common_length(std::span<const PlacedText> texts) {
  std::string_view prefix = texts.front().text();
  for (const PlacedText& text : texts) {
    if (prefix.empty()) break;
    if (!text.text().starts_with(prefix))
      prefix = {prefix.begin(), std::ranges::mismatch(prefix, text.text()).in1};
  }
  return prefix.size();
}

/// Sorts by the next eight bytes, finishes the small ties that are left, and appends the others to `ties`.
void refine(const Tie& tie, std::vector<Tie>& ties, const Execution& execution) {
  const std::span<PlacedText> texts = tie.texts;
  if (std::ranges::none_of(texts, [&](const PlacedText& text) { return text.size > tie.depth; }))
    return void(std::ranges::sort(texts, {}, &PlacedText::size));
  execution.for_ranges(texts.size(), task_texts, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (i + ahead < end) __builtin_prefetch(texts[i + ahead].data + tie.depth);
      texts[i].word = word_at(texts[i].text(), tie.depth);
    }
  });
  radix_sort(
      texts, tie.spare, [](const PlacedText& text) { return text.word; }, execution);

  std::vector<std::size_t> borders{0};
  while (borders.back() < texts.size()) {
    const std::size_t last = std::min(borders.back() + task_texts, texts.size()) - 1;
    borders.push_back(std::ranges::upper_bound(texts, texts[last].word, {}, &PlacedText::word) -
                      texts.begin());
  }
  std::mutex mutex;
  execution.for_each(borders.size() - 1, [&](std::size_t task, unsigned /*worker*/) {
    const std::size_t limit = borders[task + 1];
    for (std::size_t begin = borders[task], end = begin; begin < limit; begin = end) {
      for (; end < limit && texts[end].word == texts[begin].word; ++end) {
        const std::size_t later = std::min(end + ahead, limit - 1);
        if (later == end || texts[later].word != texts[later - 1].word) continue;
        texts[later - 1].prefetch();
        texts[later].prefetch();
      }
      const std::span tied = texts.subspan(begin, end - begin);
      if (tied.size() > small_tie) {
        const std::scoped_lock lock(mutex);
        ties.push_back({tied, tie.spare.subspan(begin, tied.size()), tie.depth + sizeof(PlacedText::word)});
      } else if (tied.size() > 1) {
        std::ranges::sort(tied, {}, &PlacedText::text);
      }
    }
  });
}

}  // namespace

void sort_texts(std::span<PlacedText> texts, const Execution& execution) {
  if (texts.empty()) return;
  Buffer<PlacedText> spare(texts.size());
  for (std::vector<Tie> ties{{texts, spare, common_length(texts)}}; !ties.empty();) {
    // A large tie takes all threads, and a small one takes one.
    const auto is_large = [](const Tie& tie) { return tie.texts.size() > task_texts; };
    const std::span small(std::partition(ties.begin(), ties.end(), is_large), ties.end());
    std::vector<std::vector<Tie>> next(execution.threads());
    for (const Tie& tie : std::span(ties).first(ties.size() - small.size())) refine(tie, next[0], execution);
    execution.for_each(small.size(), [&](std::size_t task, unsigned worker) {
      refine(small[task], next[worker], Execution());
    });
    ties.clear();
    for (const std::vector<Tie>& part : next) ties.insert(ties.end(), part.begin(), part.end());
  }
}

}  // namespace clustcmp

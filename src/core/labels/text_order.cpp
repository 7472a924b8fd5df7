#include "core/labels/text_order.hpp"

#include <endian.h>

#include <algorithm>
#include <vector>

#include "clustcmp/core/base/radix_sort.hpp"

namespace clustcmp {
namespace {

struct Entry {
  std::uint64_t word;  // eight bytes of the text, the first on top
  ClusterId place;
};

/// Entries whose texts agree before `depth`.
struct Tie {
  std::size_t begin;
  std::size_t size;
  std::size_t depth;
};

constexpr std::size_t small_tie = 16;

std::uint64_t word_at(std::string_view text, std::size_t depth) {
  std::uint64_t word = 0;
  if (depth < text.size()) text.copy(reinterpret_cast<char*>(&word), sizeof word, depth);
  return be64toh(word);
}

}  // namespace

Buffer<ClusterId> text_order(std::span<const std::string_view> texts, const Execution& execution) {
  Buffer<Entry> entries(texts.size());
  Buffer<Entry> spare(texts.size());
  for (ClusterId place = 0; place < texts.size(); ++place) entries[place].place = place;
  const auto text_of = [&](const Entry& entry) { return texts[entry.place]; };

  for (std::vector<Tie> ties{{0, texts.size(), 0}}; !ties.empty();) {
    const Tie tie = ties.back();
    ties.pop_back();
    const std::span tied = std::span(entries).subspan(tie.begin, tie.size);
    const auto goes_on = [&](const Entry& entry) { return text_of(entry).size() > tie.depth; };
    if (tie.size <= small_tie || std::ranges::none_of(tied, goes_on)) {
      std::ranges::sort(tied, {}, text_of);
      continue;
    }
    for (Entry& entry : tied) entry.word = word_at(text_of(entry), tie.depth);
    radix_sort(
        tied, std::span(spare).first(tie.size), [](const Entry& entry) { return entry.word; }, execution);
    for (std::size_t begin = 0, end = 0; begin < tie.size; begin = end) {
      while (end < tie.size && tied[end].word == tied[begin].word) ++end;
      if (end - begin > 1) ties.push_back({tie.begin + begin, end - begin, tie.depth + sizeof(Entry::word)});
    }
  }

  Buffer<ClusterId> order(texts.size());
  std::ranges::transform(entries, order.begin(), &Entry::place);
  return order;
}

}  // namespace clustcmp

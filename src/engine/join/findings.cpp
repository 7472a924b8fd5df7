#include "engine/join/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "clustcmp/core/base/limits.hpp"
#include "columns/excerpt.hpp"
#include "columns/scan.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Unmatched, ids, items, sample)
CLUSTCMP_PACKED(Findings, unmatched, repeated)

namespace {

constexpr std::size_t most_examples = 3;
/// A search for a few of so many ids ends near the start of a side.
constexpr std::size_t sample_size = 1024;

void keep_lowest(Unmatched& unmatched) {
  if (unmatched.sample.size() <= sample_size) return;
  std::ranges::nth_element(unmatched.sample, unmatched.sample.begin() + sample_size);
  unmatched.cutoff = unmatched.sample[sample_size];
  unmatched.sample.resize(sample_size);
}

Findings of_all_ranks(const Findings& own, const Ranks& ranks) {
  const std::vector<Findings> each = from_each(ranks, [&] { return own; });
  Findings all;
  ranks.all_or_none([&] {
    for (const Findings& findings : each) all.add(findings);
  });
  return all;
}

}  // namespace

void Unmatched::add(Word hash, Count count) {
  ++ids;
  items = checked_items(WholeNumber{items} + count);
  if (hash > cutoff) return;
  sample.push_back(hash);
  if (sample.size() == 2 * sample_size) keep_lowest(*this);
}

void Findings::add(const Findings& other) {
  for (const std::size_t side : {0, 1}) {
    Unmatched& sum = unmatched[side];
    const Unmatched& more = other.unmatched[side];
    sum.ids += more.ids;
    sum.items = checked_items(WholeNumber{sum.items} + more.items);
    sum.sample.insert(sum.sample.end(), more.sample.begin(), more.sample.end());
    keep_lowest(sum);
    if (const std::optional<Word> hash = other.repeated[side]) add_repeated(side, *hash);
  }
}

std::vector<std::string> FindingsReport::first_ids(std::size_t side, std::span<const Word> hashes) const {
  const Column& ids = *sides[side].ids;
  const std::size_t wanted = std::min(hashes.size(), most_examples);
  const std::unordered_set<Word> sought(hashes.begin(), hashes.end());
  const Word highest = std::ranges::max(hashes);
  std::set<std::uint64_t> found;
  std::vector<std::string> own;
  std::mutex mutex;
  run.read([&] {
    scan(ids, share_of(ids, run.ranks), run.execution, [&] {
      return
          [&, reader = std::make_shared<IdReader>(ids, format), words = Buffer<Word>()](Range rows) mutable {
            words.resize(rows.size() * format.id_words());
            reader->read(rows, words.data(), format.id_words());
            for (std::size_t place = 0; place < rows.size(); ++place) {
              const Word hash = words[place * format.id_words()];
              if (hash > highest || !sought.contains(hash)) continue;
              const std::scoped_lock lock(mutex);
              found.insert(rows.begin + place);
              if (found.size() > wanted) found.erase(std::prev(found.end()));
            }
            const std::scoped_lock lock(mutex);
            return found.size() < wanted || *found.rbegin() >= rows.end;
          };
    });
    for (const std::uint64_t row : found) own.push_back(excerpt(text_at(ids, row)));
  });
  std::vector<std::string> first = joined_from_each(run.ranks, [&] { return own; });
  first.resize(wanted);
  return first;
}

void FindingsReport::check_repeats(const Findings& own) const {
  if (run.ranks.all_hold(!own.repeated[0] && !own.repeated[1])) return;
  const auto [left, right] = of_all_ranks(own, run.ranks).repeated;
  const std::size_t side = left && (!right || *left <= *right) ? 0 : 1;
  const Word hash = (side == 0 ? left : right).value_or(0);
  run.fail(fmt::format(
      "the id {} is repeated in {}, and clusters that overlap cannot be compared; name the columns "
      "that tell items apart with {}, or give {}",
      first_ids(side, {&hash, 1}).front(), sides[side].ids->description(), run.options.wording.option("id"),
      run.options.wording.flag("by-position")));
}

OneSided FindingsReport::one_sided(const Findings& own) const {
  const Findings all = of_all_ranks(own, run.ranks);
  OneSided found;
  for (const std::size_t side : {0, 1}) {
    const std::uint64_t count = found.ids[side] = all.unmatched[side].ids;
    found.items[side] = all.unmatched[side].items;
    if (count == 0) continue;
    found.texts[side] = fmt::format(
        "{} {} only in {} ({}{})", count, count == 1 ? "id is" : "ids are", sides[side].ids->description(),
        fmt::join(first_ids(side, all.unmatched[side].sample), ", "), count > most_examples ? ", ..." : "");
  }
  if (found.ids[0] + found.ids[1] > 0 && found.ids[0] == sides[0].ids->size()) {
    run.fail(fmt::format("no id is on both sides: {}; name the ids with {}, or give {}",
                         found.text({true, true}), run.options.wording.option("id"),
                         run.options.wording.flag("by-position")));
  }
  return found;
}

}  // namespace clustcmp

#include "engine/join/read_records.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <random>
#include <utility>

namespace clustcmp {
namespace {

/// Each step can be undone, so different ids stay different.
Word mixed(Word id) {
  constexpr Word odd = 0x9e3779b97f4a7c15;
  id *= odd;
  id = (id ^ id >> 32) * odd;
  return id ^ id >> 32;
}

/// Writes keys to every `step`th word.
template <class Change = std::identity>
void spread(const LabelRun& run, Key missing, Word* words, std::size_t step, Change change = {}) {
  const auto copy = [=](auto keys) {
    std::size_t clashes = 0;
    for (std::size_t place = 0; place < keys.size(); ++place) {
      const Key key = keys[place];
      words[place * step] = change(static_cast<Word>(key));
      clashes += (key | 1) == (missing | 1) ? 1 : 0;
    }
    return clashes;
  };
  if (std::visit(copy, run.keys) > 0)
    throw Error("a value happened to equal the random mark for missing ones; run it again");
  for (const std::uint32_t place : run.missing) words[place * step] = change(static_cast<Word>(missing));
}

}  // namespace

Marks Marks::draw(const Ranks& ranks) {
  thread_local std::mt19937_64 random{std::random_device()()};
  const Word own = random();
  const auto missing = static_cast<Key>(ranks.all_max((own >> 2 | Word{1} << 62) & ~Word{1}));
  return {missing, missing + 1};
}

IdReader::IdReader(const Column& ids, const RecordFormat& format)
    : size_(ids.size()), format_(format), coder_(ids.type()) {
  if (format.has_integer_ids) {
    integers_.emplace(ids, coder_);
  } else {
    texts_.emplace(ids);
  }
}

void IdReader::read(Range rows, Word* records, std::size_t width) {
  if (integers_) {
    const LabelRun run = integers_->read(flat_box(size_, rows.begin, rows.size()));
    met_empty_id_ |= !run.missing.empty();
    return spread(run, format_.marks.missing, records, width, [](Word id) { return mixed(id); });
  }
  texts_.value().read(rows, [&](std::uint64_t /*row*/, Texts ids) {
    for (const std::string_view id : ids) {
      if (id.empty()) met_empty_id_ = true;
      const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
      records[0] = hash.high64;
      records[1] = hash.low64;
      records += width;
    }
  });
}

void RecordReader::KeptTexts::number(std::span<const std::string_view> fresh,
                                     std::span<TextIndex::Number> numbers) {
  for (std::size_t place = 0; place < fresh.size(); ++place) {
    numbers[place] = texts.size();
    texts.append(fresh[place]);
  }
}

RecordReader::RecordReader(const JoinSide& side, const RecordFormat& format, bool keeps_texts)
    : side_(side), format_(format), ids_(*side.ids, format) {
  for (KeyedColumn* column : side.labels) {
    KeptTexts& kept = kept_.emplace_back(column->coder().type());
    labels_.push_back(keeps_texts ? column->reader(kept) : column->reader());
  }
  if (side.counts != nullptr) counts_.emplace(*side.counts);
}

std::span<const Word> RecordReader::read(Range rows) {
  const std::size_t width = format_.id_words() + side_.columns();
  const Box box = flat_box(side_.ids->size(), rows.begin, rows.size());
  records_.resize(rows.size() * width);
  ids_.read(rows, records_.data(), width);
  Word* words = records_.data() + format_.id_words();
  for (std::size_t column = 0; column < labels_.size(); ++column) {
    kept_[column].texts.clear();
    const LabelRun run = labels_[column](box);
    if (column == 0 && counts_) unlabelled_.assign(run.missing.begin(), run.missing.end());
    spread(run, format_.marks.missing, words++, width);
  }
  if (!counts_) return records_;
  const std::span<const Count> counts = counts_->read(box, unlabelled_);
  for (std::size_t row = 0; row < counts.size(); ++row) words[row * width] = counts[row];
  return records_;
}

}  // namespace clustcmp

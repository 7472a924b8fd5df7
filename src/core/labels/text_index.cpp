#include "clustcmp/core/labels/text_index.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

namespace clustcmp {
namespace {

constexpr std::size_t lag = 24;  // texts between a prefetch and its use
constexpr std::size_t window = 64;
constexpr int place_bits = 44;
constexpr std::uint64_t place_mask = (std::uint64_t{1} << place_bits) - 1;

struct EntryHead {
  TextIndex::Number number;
  std::uint32_t length;
};

EntryHead head_of(const char* entry) {
  EntryHead head;
  std::memcpy(&head, entry, sizeof head);
  return head;
}

std::string_view text_of(const char* entry) { return {entry + sizeof(EntryHead), head_of(entry).length}; }
/// Compares texts of at least a word, the last word overlapping the one before.
template <class Word>
bool same_words(const char* left, const char* right, std::size_t length) {
  const auto difference_at = [&](std::size_t place) {
    std::array<Word, 2> words;
    std::memcpy(words.data(), left + place, sizeof(Word));
    std::memcpy(words.data() + 1, right + place, sizeof(Word));
    return words[0] ^ words[1];
  };
  Word difference = difference_at(0) | difference_at(length - sizeof(Word));
  for (std::size_t place = sizeof(Word); place + sizeof(Word) < length; place += sizeof(Word))
    difference |= difference_at(place);
  return difference == 0;
}

/// memcmp would read on into a cache line that was not fetched.
[[gnu::always_inline]] inline bool holds(const char* entry, std::string_view text) {
  const std::string_view own = text_of(entry);
  if (own.size() != text.size()) return false;
  if (text.size() >= 8) return same_words<std::uint64_t>(own.data(), text.data(), text.size());
  return text.size() >= 4 ? same_words<std::uint32_t>(own.data(), text.data(), text.size()) : own == text;
}

std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }
std::size_t slots_for(std::size_t texts) { return texts + texts / 2 + 16; }

}  // namespace

TextIndex::TextIndex(std::size_t texts, std::size_t bytes, const Execution& execution)
    : slots_(slots_for(texts)), entries_(1 + texts * sizeof(EntryHead) + bytes) {
  execution.for_ranges(slots_.size(), std::size_t{1} << 20, [&](std::size_t begin, std::size_t end) {
    std::fill(slots_.data() + begin, slots_.data() + end, 0);
  });
}

TextIndex::Slot TextIndex::load(std::size_t place) const {
  return __atomic_load_n(&slots_[place], __ATOMIC_ACQUIRE);
}

// The hash's low bits choose the place, as its top bits are there to tell neighbours apart.
std::size_t TextIndex::home(std::uint64_t hash) const {
  return (__uint128_t{hash << (64 - place_bits)} * slots_.size()) >> 64;
}

std::size_t TextIndex::after(std::size_t place) const { return place + 1 == slots_.size() ? 0 : place + 1; }

/// The first place, from `place` on, whose `slot` is empty or may hold a text of this hash.
std::size_t TextIndex::next_alike(std::size_t place, std::uint64_t hash, Slot& slot) const {
  while ((slot = load(place)) != 0 && (slot ^ hash) > place_mask) place = after(place);
  return place;
}

const char* TextIndex::entry(Slot slot) const { return entries_.data() + (slot & place_mask); }

[[gnu::always_inline]] inline std::uint64_t TextIndex::hash_and_prefetch(std::string_view text) const {
  const std::uint64_t hash = hash_of(text);
  const std::size_t place = home(hash);
  __builtin_prefetch(&slots_[place]);
  __builtin_prefetch(&slots_[std::min(place + 4, slots_.size() - 1)]);  // a search may run into the next line
  return hash;
}

void TextIndex::find(std::span<const std::string_view> texts, std::span<Number> numbers) const {
  const std::shared_lock lock(growing_);
  std::array<std::uint64_t, window> hashes;
  std::array<Slot, window> guesses;
  // Three steps, each `lag` texts behind the one before: fetch the slot, fetch the entry, compare.
  for (std::size_t step = 0; step < texts.size() + 2 * lag; ++step) {
    if (step < texts.size()) hashes[step % window] = hash_and_prefetch(texts[step]);
    if (const std::size_t i = step - lag; i < texts.size()) {
      Slot slot = 0;
      next_alike(home(hashes[i % window]), hashes[i % window], slot);
      __builtin_prefetch(entry(slot));
      __builtin_prefetch(entry(slot) + sizeof(EntryHead) + texts[i].size() - 1);
      guesses[i % window] = slot;
    }
    if (const std::size_t i = step - 2 * lag; i < texts.size()) {
      Slot slot = guesses[i % window];
      if (slot != 0 && !holds(entry(slot), texts[i])) slot = search(texts[i], hashes[i % window]);
      numbers[i] = slot == 0 ? absent : head_of(entry(slot)).number;
    }
  }
}

/// The slot of a text, or 0.
TextIndex::Slot TextIndex::search(std::string_view text, std::uint64_t hash) const {
  for (std::size_t place = home(hash);; place = after(place)) {
    Slot slot = 0;
    place = next_alike(place, hash, slot);
    if (slot == 0 || holds(entry(slot), text)) return slot;
  }
}

/// Gives an entry a slot unless its text has one, and returns the text's number.
TextIndex::Number TextIndex::link(std::string_view text, std::uint64_t hash, std::size_t entry_place) {
  const Slot own = (hash & ~place_mask) | entry_place;
  for (std::size_t place = home(hash);; place = after(place)) {
    Slot slot = 0;
    place = next_alike(place, hash, slot);
    if (slot == 0 && std::atomic_ref(slots_[place]).compare_exchange_strong(slot, own)) slot = own;
    if (slot == own || holds(entry(slot), text)) return head_of(entry(slot)).number;
  }
}

void TextIndex::insert(std::span<const std::string_view> texts, Number first, std::span<Number> numbers) {
  std::size_t bytes = texts.size() * sizeof(EntryHead);
  for (const std::string_view text : texts) bytes += text.size();
  const std::size_t slots_needed = slots_for(claimed_slots_ += texts.size());
  std::size_t next = claimed_bytes_.fetch_add(bytes);
  std::shared_lock lock(growing_);
  if (slots_needed > slots_.size() || next + bytes > entries_.size()) {
    lock.unlock();
    grow();
    lock.lock();
  }

  // All entries are written first, as linking one waits for every store before it.
  std::size_t linked = next;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const EntryHead head{static_cast<Number>(first + i), static_cast<std::uint32_t>(texts[i].size())};
    std::memcpy(&entries_[next], &head, sizeof head);
    std::ranges::copy(texts[i], &entries_[next] + sizeof head);
    next += sizeof head + head.length;
  }
  std::array<std::uint64_t, window> hashes;
  for (std::size_t step = 0; step < texts.size() + lag; ++step) {
    if (step < texts.size()) hashes[step % window] = hash_and_prefetch(texts[step]);
    if (const std::size_t i = step - lag; i < texts.size()) {
      numbers[i] = link(texts[i], hashes[i % window], linked);
      linked += sizeof(EntryHead) + texts[i].size();
    }
  }
}

/// Makes room for all that threads have claimed.
void TextIndex::grow() {
  const std::unique_lock lock(growing_);
  if (claimed_bytes_ > entries_.size()) {
    Buffer<char> larger(2 * claimed_bytes_);
    std::memcpy(larger.data(), entries_.data(), entries_.size());
    entries_ = std::move(larger);
  }
  if (slots_for(claimed_slots_) <= slots_.size()) return;
  const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(slots_for(3 * claimed_slots_), 0));
  constexpr std::size_t ahead = 32;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (i + ahead < old.size()) __builtin_prefetch(entry(old[i + ahead]));
    if (old[i] == 0) continue;
    std::size_t place = home(hash_of(text_of(entry(old[i]))));
    while (slots_[place] != 0) place = after(place);
    slots_[place] = old[i];
  }
}

}  // namespace clustcmp

#include "clustcmp/core/text_index.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

namespace clustcmp {
namespace {

constexpr std::size_t batch = 128;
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

void TextIndex::hash_and_prefetch(std::span<const std::string_view> texts, std::uint64_t* hashes) const {
  for (std::size_t i = 0; i < texts.size(); ++i) {
    hashes[i] = hash_of(texts[i]);
    __builtin_prefetch(&slots_[home(hashes[i])]);
  }
}

void TextIndex::find(std::span<const std::string_view> texts, std::span<Number> numbers) const {
  const std::shared_lock lock(growing_);
  std::array<std::uint64_t, batch> hashes;
  std::array<std::size_t, batch> places;
  std::array<Slot, batch> slots;
  for (std::size_t done = 0; done < texts.size(); done += batch) {
    const auto some = texts.subspan(done, std::min(batch, texts.size() - done));
    hash_and_prefetch(some, hashes.data());
    for (std::size_t i = 0; i < some.size(); ++i) {
      places[i] = next_alike(home(hashes[i]), hashes[i], slots[i]);
      __builtin_prefetch(entry(slots[i]));
      __builtin_prefetch(entry(slots[i]) + sizeof(EntryHead) + some[i].size());
    }
    for (std::size_t i = 0; i < some.size(); ++i) {
      while (slots[i] != 0 && text_of(entry(slots[i])) != some[i]) {
        places[i] = next_alike(after(places[i]), hashes[i], slots[i]);
      }
      numbers[done + i] = slots[i] == 0 ? absent : head_of(entry(slots[i])).number;
    }
  }
}

/// Gives an entry a slot unless its text has one, and returns the text's number.
TextIndex::Number TextIndex::link(std::string_view text, std::uint64_t hash, std::size_t entry_place) {
  const Slot own = (hash & ~place_mask) | entry_place;
  for (std::size_t place = home(hash);; place = after(place)) {
    Slot slot = 0;
    place = next_alike(place, hash, slot);
    if (slot == 0 && std::atomic_ref(slots_[place]).compare_exchange_strong(slot, own)) slot = own;
    if (slot == own || text_of(entry(slot)) == text) return head_of(entry(slot)).number;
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

  std::array<std::uint64_t, batch> hashes;
  std::array<std::size_t, batch> entry_places;
  for (std::size_t done = 0; done < texts.size(); done += batch) {
    const auto some = texts.subspan(done, std::min(batch, texts.size() - done));
    hash_and_prefetch(some, hashes.data());
    for (std::size_t i = 0; i < some.size(); ++i) {
      const EntryHead head{static_cast<Number>(first + done + i), static_cast<std::uint32_t>(some[i].size())};
      std::memcpy(&entries_[next], &head, sizeof head);
      std::ranges::copy(some[i], &entries_[next] + sizeof head);
      entry_places[i] = std::exchange(next, next + sizeof head + head.length);
    }
    for (std::size_t i = 0; i < some.size(); ++i)
      numbers[done + i] = link(some[i], hashes[i], entry_places[i]);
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

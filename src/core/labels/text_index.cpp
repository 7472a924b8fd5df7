#include "clustcmp/core/labels/text_index.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t batch_texts = 1024;
constexpr std::size_t lag = 24;  // texts between a prefetch and its use

constexpr std::size_t unit_bytes = 8;
constexpr int place_bits = 19;
constexpr std::uint64_t place_mask = (std::uint64_t{1} << place_bits) - 1;
constexpr std::uint64_t address_mask = UINT32_MAX;

/// At most half of them are in use, and a few labels hardly ever collide.
std::size_t slots_for(std::size_t texts) {
  constexpr std::size_t least_slots = 1 << 13;
  return std::bit_ceil(std::max(least_slots, 2 * texts));
}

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

}  // namespace

TextIndex::TextIndex(std::size_t texts) : segments_(1) {  // no entry is in that one, so no full slot is 0
  grow(Buffer<Slot>(slots_for(texts), 0));
}

std::string_view TextIndex::text(Number number) const { return text_of(entry(addresses_[number])); }

std::string_view TextIndex::text_while_inserting(Number number) {
  const std::scoped_lock lock(adding_);
  return text(number);
}

std::vector<std::string_view> TextIndex::texts_while_inserting(std::span<const Number> numbers) {
  std::vector<std::string_view> texts(numbers.size());
  const std::scoped_lock lock(adding_);
  std::ranges::transform(numbers, texts.begin(), [this](Number number) { return text(number); });
  return texts;
}

const char* TextIndex::entry(Address address) const {
  return segments_[address >> place_bits].data() + (address & place_mask) * unit_bytes;
}

/// The first place, from `place` on, whose `slot` is empty or may hold a text of this hash.
std::size_t TextIndex::next_alike(std::size_t place, std::uint64_t hash, Slot& slot) const {
  for (const std::size_t last = UINT64_MAX >> shift_;; ++place) {
    slot = __atomic_load_n(&slots_[place &= last], __ATOMIC_ACQUIRE);
    if (slot == 0 || (slot ^ hash) <= address_mask) return place;
  }
}

/// The place of a text, or of the empty `slot` where it belongs.
std::size_t TextIndex::search(std::string_view text, std::uint64_t hash, Slot& slot) const {
  for (std::size_t place = home(hash);; ++place) {
    place = next_alike(place, hash, slot);
    if (slot == 0 || holds(entry(slot), text)) return place;
  }
}

void TextIndex::insert(std::span<const std::string_view> texts, std::span<Number> numbers) {
  for (std::size_t first = 0; first < texts.size(); first += batch_texts)
    insert_batch(texts.subspan(first, std::min(batch_texts, texts.size() - first)), numbers.subspan(first));
}

void TextIndex::insert_batch(std::span<const std::string_view> texts, std::span<Number> numbers) {
  std::array<std::uint64_t, batch_texts> hashes;
  std::array<Slot, batch_texts> guesses;
  std::array<std::uint16_t, batch_texts> known;
  std::array<std::uint16_t, batch_texts> others;
  std::size_t known_count = 0;
  std::size_t other_count = 0;
  std::shared_lock reading(growing_);
  // Each step fetches what the next needs: the slot, and then the entry.
  for (std::size_t step = 0; step < texts.size() + lag; ++step) {
    if (step < texts.size()) {
      hashes[step] = XXH3_64bits(texts[step].data(), texts[step].size()) & ~address_mask;
      __builtin_prefetch(&slots_[home(hashes[step])]);
    }
    if (const std::size_t i = step - lag; i < texts.size()) {
      std::ignore = next_alike(home(hashes[i]), hashes[i], guesses[i]);
      __builtin_prefetch(entry(guesses[i]));
      __builtin_prefetch(entry(guesses[i]) + (guesses[i] != 0 ? sizeof(EntryHead) + texts[i].size() - 1 : 0));
      known[known_count] = others[other_count] = i;
      known_count += guesses[i] != 0 ? 1 : 0;
      other_count += guesses[i] == 0 ? 1 : 0;
    }
  }
  const std::size_t surely_new = other_count;
  for (const std::size_t i : std::span(known).first(known_count)) {
    Slot slot = guesses[i];
    if (!holds(entry(slot), texts[i])) std::ignore = search(texts[i], hashes[i], slot);
    if (slot != 0) {
      numbers[i] = head_of(entry(slot)).number;
    } else {
      others[other_count++] = i;
    }
  }
  reading.unlock();
  if (other_count == 0) return;
  std::inplace_merge(others.begin(), others.begin() + surely_new, others.begin() + other_count);

  std::unique_lock adding(adding_);
  if (lacks_slots(other_count)) grow(Buffer<Slot>(slots_for(size() + other_count), 0));
  for (const std::size_t i : std::span(others).first(other_count)) {
    Slot slot = 0;
    const std::size_t place = search(texts[i], hashes[i], slot);
    numbers[i] = slot != 0 ? head_of(entry(slot)).number : size();
    if (slot == 0)
      std::atomic_ref(slots_[place]).store(hashes[i] | append(texts[i]), std::memory_order_release);
  }
  if (size() > batch_texts && !is_preparing_) prepare(adding);
}

std::size_t TextIndex::next_segment_bytes() const {
  constexpr std::size_t least_bytes = 1 << 12;
  return std::clamp(2 * segments_.back().size(), least_bytes, unit_bytes << place_bits);
}

TextIndex::Address TextIndex::append(std::string_view text) {
  const std::size_t bytes = divide_up(sizeof(EntryHead) + text.size(), unit_bytes) * unit_bytes;
  if (text.size() > UINT32_MAX || segments_.size() > address_mask >> place_bits)
    throw Error("a column's different texts take more than 32 GiB, which is the limit");
  if (used_bytes_ + bytes > segments_.back().size()) {
    if (spare_segment_.size() < bytes) spare_segment_ = Buffer<char>(std::max(bytes, next_segment_bytes()));
    const std::unique_lock lock(growing_);
    segments_.push_back(std::exchange(spare_segment_, {}));
    used_bytes_ = 0;
  }
  const std::size_t place = std::exchange(used_bytes_, used_bytes_ + bytes);
  char* const fresh = &segments_.back()[place];
  const EntryHead head{static_cast<Number>(size()), static_cast<std::uint32_t>(text.size())};
  std::memcpy(fresh, &head, sizeof head);
  std::ranges::copy(text, fresh + sizeof head);
  return addresses_.emplace_back((segments_.size() - 1) << place_bits | place / unit_bytes);
}

bool TextIndex::lacks_slots(std::size_t more_texts) const {
  return size() + more_texts > slots_.size() / 4 * 3;
}

/// Fresh memory is slow to touch. So one thread makes it ready early, while the others go on adding.
void TextIndex::prepare(std::unique_lock<std::mutex>& adding) {
  const std::size_t slots = slots_for(size()) > slots_.size() ? slots_for(size()) : 0;
  const std::size_t bytes = spare_segment_.empty() ? next_segment_bytes() : 0;
  if (slots + bytes == 0) return;
  is_preparing_ = true;
  adding.unlock();
  Buffer<Slot> larger(slots, 0);
  Buffer<char> segment(bytes, 0);
  adding.lock();
  is_preparing_ = false;
  if (bytes > 0) spare_segment_ = std::move(segment);
  if (slots > slots_.size()) grow(std::move(larger));
}

/// Slots keep the order of their hashes, so this is one sweep that reads no text.
void TextIndex::grow(Buffer<Slot> larger) {
  const int shift = std::countl_zero(larger.size()) + 1;
  for (const Slot slot : slots_) {
    if (slot == 0) continue;
    std::size_t place = (slot & ~address_mask) >> shift;
    while (larger[place] != 0) place = (place + 1) & (larger.size() - 1);
    larger[place] = slot;
  }
  const std::unique_lock lock(growing_);
  slots_.swap(larger);
  shift_ = shift;
}

}  // namespace clustcmp

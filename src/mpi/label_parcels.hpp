#pragma once

#include <string_view>
#include <vector>

#include "mpi/row_format.hpp"
#include "ranks/ranks.hpp"

// Labels travel as words, in ascending order, and a reader of either kind gives them one by one.
namespace clustcmp {

/// How many are negative, and then each one's low 64 bits.
class NumberParcel {
 public:
  using Label = WholeNumber;

  static Label label(const Labels& labels, ClusterId cluster) { return labels.number(cluster); }
  static std::size_t words(Label /*number*/) { return 1; }
  static void open(Buffer<Word>& parcel) { parcel.push_back(0); }
  /// `start` is where the parcel was opened.
  static void write(Label number, Buffer<Word>& parcel, std::size_t start) {
    if (number < 0) ++parcel[start];
    parcel.push_back(static_cast<Word>(number));
  }

  explicit NumberParcel(Words parcel)
      : next_(parcel.data() + 1), negatives_end_(next_ + parcel[0]), end_(parcel.data() + parcel.size()) {}
  [[nodiscard]] bool at_end() const { return next_ == end_; }
  [[nodiscard]] Label front() const {
    return next_ < negatives_end_ ? Label{static_cast<Key>(*next_)} : Label{*next_};
  }
  void advance() { ++next_; }

 private:
  const Word* next_;
  const Word* negatives_end_;
  const Word* end_;
};

/// Each one's length, and then its bytes.
class TextParcel {
 public:
  using Label = std::string_view;

  static Label label(const Labels& labels, ClusterId cluster) { return labels.text(cluster); }
  static std::size_t words(Label text) { return 1 + words_for(text.size()); }
  static void open(Buffer<Word>& /*parcel*/) {}
  static void write(Label text, Buffer<Word>& parcel, std::size_t /*start*/) {
    Word* const place = extend(parcel, words(text));
    parcel.back() = 0;
    place[0] = text.size();
    text.copy(reinterpret_cast<char*>(place + 1), text.size());
  }

  explicit TextParcel(Words parcel) : rest_(parcel) {}
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] Label front() const { return {reinterpret_cast<const char*>(rest_.data() + 1), rest_[0]}; }
  void advance() { rest_ = rest_.subspan(words(front())); }

 private:
  Words rest_;
};

/// Calls `visit(label, sender)` for the labels of all parcels, in ascending order.
template <class Parcel, class Visit>
void merge_labels(const Parcels& parcels, Visit visit) {
  std::vector<Parcel> readers;
  readers.reserve(parcels.count());
  for (int sender = 0; sender < parcels.count(); ++sender) readers.emplace_back(parcels.of(sender));
  // A tournament: node n holds the winner of nodes 2n and 2n + 1, and the senders are the leaves.
  const std::size_t senders = readers.size();
  std::vector<std::size_t> winners(2 * senders);
  const auto better = [&](std::size_t left, std::size_t right) {
    if (readers[left].at_end()) return right;
    if (readers[right].at_end()) return left;
    const std::size_t is_right = readers[right].front() < readers[left].front() ? 1 : 0;
    return left ^ ((left ^ right) & -is_right);  // a branch would be a coin toss
  };
  for (std::size_t node = 2 * senders - 1; node > 0; --node)
    winners[node] = node >= senders ? node - senders : better(winners[2 * node], winners[2 * node + 1]);
  for (std::size_t winner = winners[1]; !readers[winner].at_end();) {
    visit(readers[winner].front(), winner);
    readers[winner].advance();
    for (std::size_t node = senders + winner; node > 1; node /= 2)
      winners[node / 2] = winner = better(winner, winners[node ^ 1]);
  }
}

/// Collective. Each rank has `count` things under ascending labels. Cuts all ranks' things into ranges of
/// about `range_words`, by a sample, and returns the first label of each range but the first.
template <class Parcel, class LabelAt, class WordsAt>
Labels find_borders(ClusterId count, LabelAt label_at, WordsAt words_at, std::size_t range_words,
                    const Ranks& ranks) {
  constexpr std::size_t samples_per_range = 32;
  const std::size_t stride = divide_up(range_words, samples_per_range);
  Parcels sent;
  Parcels received;
  ranks.all_or_none([&] {
    Buffer<Word> sample;
    Parcel::open(sample);
    // Ranks start at different places, so that those with the same things give different samples.
    std::uint64_t next = ranks.share(stride).begin;
    std::uint64_t words = 0;
    for (ClusterId place = 0; place < count; ++place) {
      words += words_at(place);
      if (words <= next) continue;
      const std::uint64_t strides = divide_up(words - next, stride);
      next += strides * stride;
      // A heavy thing counts several times, unless its label is long too.
      const auto label = label_at(place);
      for (std::size_t spent = 0; spent < std::min(strides, samples_per_range); spent += Parcel::words(label))
        Parcel::write(label, sample, 0);
    }
    fill_parcels(sent, ranks, [&](int /*rank*/, Buffer<Word>& parcel) { RowWriter(parcel).append(sample); });
  });
  ranks.exchange(sent, received);
  Labels borders = std::is_same_v<Parcel, TextParcel> ? Labels::of_text() : Labels();
  ranks.all_or_none([&] {
    std::size_t seen = 0;
    merge_labels<Parcel>(received, [&](auto label, std::size_t /*sender*/) {
      if (++seen % samples_per_range == 0) borders.append(label);
    });
  });
  return borders;
}

}  // namespace clustcmp

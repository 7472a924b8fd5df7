#include "mpi/unite_labels.hpp"

#include "clustcmp/core/base/limits.hpp"
#include "mpi/label_parcels.hpp"

namespace clustcmp {
namespace {

template <class Parcel>
class Uniter {
 public:
  Uniter(const Labels& local, const Ranks& ranks) : local_(local), ranks_(ranks) {}

  UnitedLabels unite(std::size_t range_words) && {
    borders_ = find_borders<Parcel>(
        local_.named(), [&](ClusterId cluster) { return label(cluster); },
        [&](ClusterId cluster) { return Parcel::words(label(cluster)); }, range_words, ranks_);
    const std::uint64_t at_least = ranks_.all_max(local_.named());
    ranks_.all_or_none([&] {
      united_.places.resize(local_.size());
      if (ranks_.is_root()) united_.labels.reserve(2 * at_least);
    });
    for (std::uint64_t first_range = 0; first_range <= borders_.size(); first_range += ranks_.size()) {
      ranks_.all_or_none([&] { deal(first_range); });
      ranks_.exchange(sent_, received_);
      ranks_.all_or_none([&] { unite_range(); });
      ranks_.exchange(answers_, received_);
      ranks_.all_or_none([&] { note_places(first_range); });
      ranks_.exchange(sent_, received_);
      ranks_.on_root([&] { keep_labels(); });
    }
    if (ranks_.all_hold(local_.named() == local_.size())) return std::move(united_);
    if (local_.named() < local_.size()) united_.places.back() = united_.size;
    ++united_.size;
    ranks_.on_root([&] { united_.labels.append_unnamed(); });
    return std::move(united_);
  }

 private:
  [[nodiscard]] auto label(ClusterId cluster) const { return Parcel::label(local_, cluster); }

  /// This rank's labels in a range. Those past the last range are empty.
  [[nodiscard]] Range clusters_in(std::uint64_t range) const {
    return {first_in(range), first_in(range + 1)};
  }

  [[nodiscard]] ClusterId first_in(std::uint64_t range) const {
    if (range == 0) return 0;
    if (range > borders_.size()) return local_.named();
    const auto border = Parcel::label(borders_, range - 1);
    ClusterId below = 0;
    for (ClusterId step = std::bit_floor(local_.named()); step > 0; step /= 2) {
      if (below + step <= local_.named() && label(below + step - 1) < border) below += step;
    }
    return below;
  }

  void deal(std::uint64_t first_range) {
    fill_parcels(sent_, ranks_, [&](int owner, Buffer<Word>& parcel) {
      const std::size_t start = parcel.size();
      Parcel::open(parcel);
      const Range clusters = clusters_in(first_range + owner);
      for (ClusterId cluster = clusters.begin; cluster < clusters.end; ++cluster)
        Parcel::write(label(cluster), parcel, start);
    });
  }

  /// The union is for rank 0. Each sender's answer is its size, and then the places in it of that sender's
  /// labels, two to a word.
  void unite_range() {
    places_.resize(ranks_.size());
    std::uint64_t size = 0;
    fill_parcels(sent_, ranks_, [&](int rank, Buffer<Word>& parcel) {
      if (rank != 0) return;
      Parcel::open(parcel);
      united_range_.resize(received_.words.size() + 1);
      merge_labels<Parcel>(received_, [&](auto next, std::size_t sender) {
        united_range_[size] = next;
        size += size == 0 || next != united_range_[size - 1] ? 1 : 0;
        places_[sender].push_back(size - 1);
      });
      for (const auto label : std::span(united_range_).first(size)) Parcel::write(label, parcel, 0);
    });
    fill_parcels(answers_, ranks_, [&](int sender, Buffer<Word>& answer) {
      const auto bytes = std::as_bytes(std::span(places_[sender]));
      answer.push_back(size);
      std::ranges::copy(bytes, reinterpret_cast<std::byte*>(extend(answer, words_for(bytes.size()))));
      places_[sender].clear();
    });
  }

  void note_places(std::uint64_t first_range) {
    for (int owner = 0; owner < ranks_.size(); ++owner) {
      const Words answer = received_.of(owner);
      const auto* place = reinterpret_cast<const ClusterId*>(answer.data() + 1);
      const ClusterId before = std::exchange(united_.size, checked_clusters(united_.size + answer[0]));
      const Range clusters = clusters_in(first_range + owner);
      for (ClusterId cluster = clusters.begin; cluster < clusters.end; ++cluster)
        united_.places[cluster] = before + *place++;
    }
  }

  void keep_labels() {
    for (int owner = 0; owner < ranks_.size(); ++owner) {
      for (Parcel parcel(received_.of(owner)); !parcel.at_end(); parcel.advance())
        united_.labels.append(parcel.front());
    }
  }

  const Labels& local_;
  const Ranks& ranks_;
  Labels borders_;
  UnitedLabels united_{local_.empty_like()};
  Buffer<typename Parcel::Label> united_range_;
  Parcels sent_;
  Parcels answers_;
  Parcels received_;
  std::vector<std::vector<ClusterId>> places_;  // by sender
};

}  // namespace

UnitedLabels unite_labels(const Labels& local, const Ranks& ranks, std::size_t range_words) {
  return local.is_text() ? Uniter<TextParcel>(local, ranks).unite(range_words)
                         : Uniter<NumberParcel>(local, ranks).unite(range_words);
}

}  // namespace clustcmp

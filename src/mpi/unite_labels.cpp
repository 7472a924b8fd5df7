#include "mpi/unite_labels.hpp"

#include <algorithm>
#include <string_view>

#include "clustcmp/core/base/limits.hpp"
#include "mpi/page.hpp"
#include "mpi/page_reducer.hpp"

namespace clustcmp {
namespace {

template <class Label>
struct LabelFormat {
  using Record = Label;
  static Label key(Label label) { return label; }
  static Label merge(Label left, Label /*right*/) { return left; }
};

struct NumberFormat : LabelFormat<WholeNumber> {
  static Record label(const Labels& labels, ClusterId cluster) { return labels.number(cluster); }
  static std::size_t bytes(Record number) { return sizeof number; }
  static void write(Record number, std::byte* place) { put(place, number); }
  static Record read(const std::byte* place) { return get<Record>(place); }
};

/// A length, then the bytes.
struct TextFormat : LabelFormat<std::string_view> {
  static Record label(const Labels& labels, ClusterId cluster) { return labels.text(cluster); }
  static std::size_t bytes(Record text) { return sizeof(std::uint64_t) + padded(text.size()); }
  static void write(Record text, std::byte* place) {
    put_all(put(place, std::uint64_t{text.size()}), std::span(text));
  }
  static Record read(const std::byte* place) {
    return {reinterpret_cast<const char*>(place) + sizeof(std::uint64_t), get<std::uint64_t>(place)};
  }
};

template <class Format>
UnitedLabels unite(const Labels& local, const MpiRanks& ranks, std::size_t page_bytes) {
  Format format;
  std::size_t longest = 0;
  for (ClusterId cluster = 0; cluster < local.size(); ++cluster) {
    longest = std::max(longest, format.bytes(format.label(local, cluster)));
  }
  PageReducer reducer(ranks, std::max(page_bytes, sizeof(PageHeader) + ranks.all_max(longest)),
                      merge_of(format));

  UnitedLabels united{local.is_text() ? Labels::of_text() : Labels()};
  const std::uint64_t at_least = ranks.all_max(local.size());
  ranks.all_or_none([&] {
    united.places.resize(local.size());
    if (ranks.is_root()) united.labels.reserve(2 * at_least);
  });
  ClusterId next = 0;  // the first local label without a place
  for (bool done = false; !done;) {
    fill_page(reducer.page(), format, next, local.size(),
              [&](ClusterId cluster) { return format.label(local, cluster); });
    reducer.reduce();
    reducer.broadcast();
    done = header_of(reducer.page().data()).is_final != 0;
    ranks.all_or_none([&] {
      for (PageReader reader(reducer.page().data(), format); !reader.at_end(); reader.advance()) {
        if (next < local.size() && format.label(local, next) == reader.record())
          united.places[next++] = united.size;
        if (ranks.is_root()) united.labels.append(reader.record());
        united.size = checked_clusters(std::uint64_t{united.size} + 1);
      }
    });
  }
  return united;
}

}  // namespace

UnitedLabels unite_labels(const Labels& local, const MpiRanks& ranks, std::size_t page_bytes) {
  return local.is_text() ? unite<TextFormat>(local, ranks, page_bytes)
                         : unite<NumberFormat>(local, ranks, page_bytes);
}

}  // namespace clustcmp

#include "columns/scan.hpp"

#include <algorithm>
#include <atomic>

#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

/// The lowest item that any thread has found.
class FirstItem {
 public:
  void offer(std::uint64_t item) {
    for (std::uint64_t known = item_; item < known && !item_.compare_exchange_weak(known, item);) {
    }
  }
  [[nodiscard]] bool is_after(std::uint64_t item) const { return item_ > item; }
  [[nodiscard]] std::optional<std::uint64_t> get() const {
    return item_ == UINT64_MAX ? std::nullopt : std::optional(item_.load());
  }

 private:
  std::atomic<std::uint64_t> item_ = UINT64_MAX;
};

/// True if both give one piece of the same integers, which spares writing them out.
bool have_same_integers(ColumnReader& left, ColumnReader& right, const Box& box) {
  const auto are_equal = []<class A, class B>(std::span<const A> a, std::span<const B> b) {
    if constexpr (std::integral<A> && std::same_as<A, B>) return std::ranges::equal(a, b);
    return false;
  };
  const auto is_plain = [&](const Piece& piece) {
    return piece.size() == box.size() && piece.missing.empty() && piece.categories == nullptr;
  };
  bool same = false;
  left.read(box, [&](const Piece& a) {
    if (!is_plain(a)) return;
    right.read(box, [&](const Piece& b) { same = is_plain(b) && std::visit(are_equal, a.values, b.values); });
  });
  return same;
}

std::optional<std::uint64_t> find_difference_in(const Column& left, const Column& right, Range items,
                                                const Execution& execution) {
  struct Readers {
    TextReader left, right;
    TextList texts = {};
  };
  const bool are_numbers = !is_text(left.type()) && !is_text(right.type());
  FirstItem found;
  scan(left, items, execution, [&] {
    return [&, readers =
                   std::shared_ptr<Readers>(new Readers{TextReader(left), TextReader(right)})](Range range) {
      const Box box = flat_box(left.size(), range.begin, range.size());
      if (are_numbers && have_same_integers(readers->left.pieces(), readers->right.pieces(), box))
        return true;
      readers->texts.clear();
      readers->left.read(range, readers->texts);
      readers->right.read(range, [&](std::uint64_t first, Texts texts) {
        const auto other =
            std::mismatch(texts.begin(), texts.end(), &readers->texts.views()[first - range.begin]).first;
        if (other != texts.end()) found.offer(first + (other - texts.begin()));
      });
      return found.is_after(range.end);
    };
  });
  return found.get();
}

}  // namespace

Range share_of(const Column& column, const Ranks& ranks) {
  if (const std::optional<Range> held = column.held_items(); held && ranks.size() > 1) return *held;
  const Range even = ranks.share(column.size());
  const std::uint64_t end = column.next_border(even.end);
  return {std::min(column.next_border(even.begin), end), end};
}

void scan(const Column& column, Range items, const Execution& execution,
          const std::function<RangeWork()>& make_work) {
  // A thread takes several ranges in a row, as neighbours share a block of text or a chunk.
  constexpr std::uint64_t ranges_per_task = 4;
  const std::uint64_t grain = column.grain();
  std::vector<std::uint64_t> borders{items.begin};
  while (borders.back() < items.end)
    borders.push_back(std::min(
        items.end, column.next_border(std::min(items.end, borders.back() + ranges_per_task * grain))));

  FirstItem stop;
  std::vector<RangeWork> works(execution.threads());
  execution.for_each(borders.size() - 1, [&](std::size_t task, unsigned worker) {
    const std::uint64_t end = borders[task + 1];
    for (std::uint64_t first = borders[task]; first < end && stop.is_after(first); first += grain) {
      if (!works[worker]) works[worker] = make_work();
      if (!works[worker]({first, std::min(end, first + grain)})) stop.offer(first);
    }
    execution.report({"reading", end - items.begin, items.size()});
  });
}

void scan_texts(const Column& column, Range items, const Execution& execution,
                const TextReader::Visit& visit) {
  scan(column, items, execution, [&] {
    return [&, reader = std::make_shared<TextReader>(column)](Range range) {
      reader->read(range, visit);
      return true;
    };
  });
}

std::optional<std::uint64_t> find_text(const Column& column, Range items, const Execution& execution,
                                       const std::function<bool(std::uint64_t, std::string_view)>& test) {
  FirstItem found;
  scan(column, items, execution, [&] {
    return [&, reader = std::make_shared<TextReader>(column)](Range range) {
      reader->read(range, [&](std::uint64_t first, Texts texts) {
        for (std::size_t i = 0; i < texts.size(); ++i) {
          if (test(first + i, texts[i])) return found.offer(first + i);
        }
      });
      return found.is_after(range.end);
    };
  });
  return found.get();
}

std::optional<std::uint64_t> find_difference(const Column& left, const Column& right, const Crew& crew) {
  const auto look = [&] {
    return find_difference_in(left, right, share_of(left, crew.ranks), crew.execution);
  };
  for (const std::optional<std::uint64_t> item : from_each(crew.ranks, look)) {
    if (item) return item;
  }
  return std::nullopt;
}

}  // namespace clustcmp

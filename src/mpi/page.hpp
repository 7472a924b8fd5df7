#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

// A page is a buffer of fixed size that holds a stretch of a sorted sequence of records. Unless it is
// final, it is complete only up to its last record. A Format says how records are stored:
//
//   Record                    a view of one
//   key(record)               what they are sorted by
//   bytes(record)             the room it takes, a multiple of 8
//   write(record, place), read(place)
//   merge(left, right)        one record from two of the same key
namespace clustcmp {

struct PageHeader {
  std::uint64_t used_bytes = sizeof(PageHeader);
  std::uint64_t is_final = 0;
};

[[nodiscard]] constexpr std::size_t padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

template <class T>
[[nodiscard]] T get(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

/// These two return the place after what they wrote.
template <class T>
std::byte* put(std::byte* place, const T& value) {
  std::memcpy(place, &value, sizeof value);
  return place + sizeof value;
}
template <class T>
std::byte* put_all(std::byte* place, std::span<const T> values) {
  return std::copy_n(std::as_bytes(values).data(), values.size_bytes(), place);
}

[[nodiscard]] inline PageHeader header_of(const std::byte* page) { return get<PageHeader>(page); }

template <class Format>
class PageReader {
 public:
  PageReader(const std::byte* page, const Format& format)
      : format_(format), next_(page + sizeof(PageHeader)), end_(page + header_of(page).used_bytes) {
    advance();
  }

  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] const typename Format::Record& record() const { return record_; }

  void advance() {
    at_end_ = next_ == end_;
    if (at_end_) return;
    record_ = format_.read(next_);
    next_ += format_.bytes(record_);
  }

 private:
  const Format& format_;
  const std::byte* next_;
  const std::byte* end_;
  typename Format::Record record_{};
  bool at_end_ = false;
};

template <class Format>
class PageWriter {
 public:
  PageWriter(std::span<std::byte> page, const Format& format) : page_(page), format_(format) {}

  /// Returns false if the record does not fit.
  [[nodiscard]] bool append(const typename Format::Record& record) {
    const std::size_t bytes = format_.bytes(record);
    if (bytes > page_.size() - header_.used_bytes) return false;
    format_.write(record, &page_[header_.used_bytes]);
    header_.used_bytes += bytes;
    return true;
  }

  void close(bool is_final) {
    header_.is_final = is_final ? 1 : 0;
    put(page_.data(), header_);
  }

 private:
  std::span<std::byte> page_;
  const Format& format_;
  PageHeader header_;
};

/// Fills a page with `record_at(first)` and as many of those up to `end` as fit.
template <class Format, class RecordAt>
void fill_page(std::span<std::byte> page, const Format& format, std::uint32_t first, std::uint32_t end,
               RecordAt record_at) {
  PageWriter writer(page, format);
  while (first < end && writer.append(record_at(first))) ++first;
  writer.close(first == end);
}

/// Merges two pages as far as both are complete and `merged` has room.
template <class Format>
void merge_pages(const std::byte* left_page, const std::byte* right_page, std::span<std::byte> merged,
                 Format& format) {
  PageReader left(left_page, format);
  PageReader right(right_page, format);
  PageWriter writer(merged, format);
  const bool left_is_final = header_of(left_page).is_final != 0;
  const bool right_is_final = header_of(right_page).is_final != 0;
  while ((!left.at_end() || left_is_final) && (!right.at_end() || right_is_final)) {
    if (left.at_end() && right.at_end()) return writer.close(true);
    const bool from_left =
        right.at_end() || (!left.at_end() && format.key(left.record()) <= format.key(right.record()));
    const bool from_right =
        left.at_end() || (!right.at_end() && format.key(right.record()) <= format.key(left.record()));
    const bool fits = from_left && from_right ? writer.append(format.merge(left.record(), right.record()))
                                              : writer.append((from_left ? left : right).record());
    if (!fits) break;
    if (from_left) left.advance();
    if (from_right) right.advance();
  }
  writer.close(false);
}

/// merge_pages for one format, as a PageReducer takes it.
template <class Format>
[[nodiscard]] auto merge_of(Format& format) {
  return [&format](const std::byte* left, const std::byte* right, std::span<std::byte> merged) {
    merge_pages(left, right, merged, format);
  };
}

}  // namespace clustcmp

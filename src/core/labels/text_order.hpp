#pragma once

#include <span>
#include <string_view>

#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// A text, and its place before sorting.
struct PlacedText {
  const char* data;
  std::uint32_t size;
  ClusterId place;
  std::uint64_t word;  // the sort's own: eight bytes of the text, the first on top

  PlacedText() = default;
  PlacedText(std::string_view text, ClusterId at)
      : data(text.data()), size(text.size()), place(at), word(0) {}

  [[nodiscard]] std::string_view text() const { return {data, size}; }
  [[gnu::always_inline]] void prefetch() const {
    __builtin_prefetch(data);
    __builtin_prefetch(data + size);
  }
};

/// Sorts by bytes: a radix sort on eight at a time, so that most texts are read only once.
void sort_texts(std::span<PlacedText> texts, const Execution& execution);

}  // namespace clustcmp

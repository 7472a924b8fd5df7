#include "columns/text_reader.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "columns/coded_column.hpp"

namespace clustcmp {

void TextList::append(std::string_view text) {
  if (text.data() == nullptr) return views_.push_back(text);
  char* const copy = static_cast<char*>(bytes_.allocate(text.size() + 1, 1));
  views_.emplace_back(copy, text.copy(copy, text.size()));
}

Texts TextReader::texts_of(const Piece& piece) {
  if (const Texts* texts = std::get_if<Texts>(&piece.values); texts != nullptr && piece.missing.empty())
    return *texts;
  texts_.assign(piece.size(), {});
  const auto write_out = [&]<class Value>(std::span<const Value> values) {
    if constexpr (std::same_as<Value, std::string_view>) {
      std::ranges::copy(values, texts_.begin());
    } else if (piece.categories == nullptr) {
      constexpr std::size_t longest_number = 32;
      digits_.resize(values.size() * longest_number);
      char* end = digits_.data();
      for (std::size_t place = 0; place < values.size(); ++place) {
        if (std::isnan(values[place])) continue;
        char* const begin = end;
        end = fmt::format_to(begin, FMT_COMPILE("{}"), values[place]);
        texts_[place] = {begin, end};
      }
    } else if constexpr (std::integral<Value>) {
      std::vector<std::uint32_t> nameless;
      const auto name = [&](std::size_t place, std::size_t code) {
        texts_[place] = (*piece.categories)[code];
      };
      for_each_code(values, *piece.categories, piece.missing, name, nameless);
    }
  };
  std::visit(write_out, piece.values);
  for (const std::uint32_t place : piece.missing) texts_[place] = {};
  return texts_;
}

void TextReader::read(Range items, const Visit& visit) {
  for (std::uint64_t item = items.begin; item < items.end;) {
    reader_->read(flat_box(size_, item, std::min(block_items, items.end - item)), [&](const Piece& piece) {
      visit(item, texts_of(piece));
      item += piece.size();
    });
  }
}

void TextReader::read(Range items, TextList& list) {
  read(items, [&](std::uint64_t /*item*/, Texts texts) {
    for (const std::string_view text : texts) list.append(text);
  });
}

std::string text_at(const Column& column, std::uint64_t item) {
  std::string text;
  TextReader(column).read({item, item + 1},
                          [&](std::uint64_t /*item*/, Texts texts) { text = texts.front(); });
  return text;
}

}  // namespace clustcmp

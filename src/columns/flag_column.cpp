#include "columns/flag_column.hpp"

#include <cmath>

#include "columns/coded_column.hpp"
#include "columns/excerpt.hpp"

namespace clustcmp {
namespace {

bool is_set(std::string_view text, std::size_t place) {
  text = trim_spaces(text);
  if (const std::optional<double> number = parse_number(text)) return *number != 0 && !std::isnan(*number);
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE" || is_missing_word(text)) return false;
  throw BadValue{place, excerpt(text) + " is no number, true or false, as a mask's values must be"};
}

void mark(const Piece& piece, Buffer<std::int32_t>& marks) {
  marks.assign(piece.size(), 0);
  const auto mark_all = [&]<class Value>(std::span<const Value> values) {
    if constexpr (std::integral<Value>) {
      if (piece.categories != nullptr) {
        std::vector<std::uint32_t> nameless;
        const auto look_up = [&](std::size_t place, std::size_t code) {
          marks[place] = is_set((*piece.categories)[code], place);
        };
        return for_each_code(values, *piece.categories, piece.missing, look_up, nameless);
      }
    }
    for (std::uint32_t place = 0; place < values.size(); ++place) {
      if constexpr (std::is_arithmetic_v<Value>) {
        marks[place] = values[place] != 0 && !std::isnan(values[place]);
      } else {
        marks[place] = !std::ranges::binary_search(piece.missing, place) && is_set(values[place], place);
      }
    }
  };
  std::visit(mark_all, piece.values);
  for (const std::uint32_t place : piece.missing) marks[place] = 0;
}

}  // namespace

ColumnPtr flag_column(ColumnPtr values) {
  return changed_column(std::move(values), LabelType::signed_integer,
                        [marks = Buffer<std::int32_t>()](ColumnReader& inner, const Box& box,
                                                         const ColumnReader::Visit& visit) mutable {
                          inner.read(box, [&](const Piece& piece) {
                            mark(piece, marks);
                            visit({std::span<const std::int32_t>(marks)});
                          });
                        });
}

}  // namespace clustcmp

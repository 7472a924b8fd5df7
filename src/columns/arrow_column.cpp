#include "columns/arrow_column.hpp"

#include <deque>

#include "clustcmp/core/base/range.hpp"
#include "columns/coded_column.hpp"
#include "columns/elements.hpp"
#include "columns/flat_columns.hpp"
#include "columns/stacked_column.hpp"

namespace clustcmp {
namespace {

using Kind = ElementType::Kind;

// A slot is a place in an array's buffers: its offset plus an item's number.

template <class T>
const T* buffer(const ArrowArray& array, std::size_t number) {
  return static_cast<const T*>(array.buffers[number]);
}

std::uint8_t bit(const std::uint8_t* bits, std::size_t slot) { return bits[slot / 8] >> (slot % 8) & 1; }

bool has_nulls(const ArrowArray& array) { return array.null_count != 0 && array.buffers[0] != nullptr; }

template <class Offset>
std::string_view text_between_offsets(const ArrowArray& array, std::size_t slot) {
  const Offset* ends = buffer<Offset>(array, 1) + slot;
  if (ends[0] == ends[1]) return "";  // the buffer may be null
  return {buffer<char>(array, 2) + ends[0], static_cast<std::size_t>(ends[1] - ends[0])};
}

std::string_view viewed_text(const ArrowArray& array, std::size_t slot) {
  // A short text lies in its view, in place of the last three fields.
  struct View {
    std::uint32_t length, prefix, buffer, offset;
  };
  const View& view = buffer<View>(array, 1)[slot];
  const bool is_inline = view.length <= sizeof view - sizeof view.length;
  return {is_inline ? reinterpret_cast<const char*>(&view) + sizeof view.length
                    : buffer<char>(array, 2 + view.buffer) + view.offset,
          view.length};
}

/// Gives the values of some slots, valid until its next call. Each reader has a copy.
using Decode = std::function<Values(const ArrowArray&, Range slots)>;

template <std::string_view (*text_of)(const ArrowArray&, std::size_t)>
Decode decode_texts() {
  return [texts = std::vector<std::string_view>()](const ArrowArray& array, Range slots) mutable {
    texts.resize(slots.size());
    const bool check = has_nulls(array);  // the view of a null may point anywhere
    for (std::size_t slot = slots.begin; slot < slots.end; ++slot) {
      const bool is_null = check && bit(buffer<std::uint8_t>(array, 0), slot) == 0;
      texts[slot - slots.begin] = is_null ? std::string_view() : text_of(array, slot);
    }
    return Texts(texts);
  };
}

Decode decode_booleans() {
  return [values = Buffer<std::uint8_t>()](const ArrowArray& array, Range slots) mutable {
    values.resize(slots.size());
    for (std::size_t place = 0; place < values.size(); ++place)
      values[place] = bit(buffer<std::uint8_t>(array, 1), slots.begin + place);
    return std::span<const std::uint8_t>(values);
  };
}

Decode decode_numbers(ElementType type) {
  return [size = type.size, decoder = ElementDecoder(type)](const ArrowArray& array, Range slots) mutable {
    return decoder.decode({buffer<std::byte>(array, 1) + slots.begin * size, slots.size() * size});
  };
}

struct Layout {
  LabelType type;
  Decode decode;
};

std::optional<Layout> layout_of(std::string_view format) {
  if (format == "b") return Layout{LabelType::signed_integer, decode_booleans()};
  if (format == "u" || format == "z")
    return Layout{LabelType::text, decode_texts<text_between_offsets<std::int32_t>>()};
  if (format == "U" || format == "Z")
    return Layout{LabelType::text, decode_texts<text_between_offsets<std::int64_t>>()};
  if (format == "vu" || format == "vz") return Layout{LabelType::text, decode_texts<viewed_text>()};
  // Each kind's format letters, for types of 1, 2, 4 and 8 bytes.
  for (const auto& [kind, letters] : {std::pair<Kind, std::string_view>{Kind::signed_integer, "csil"},
                                      {Kind::unsigned_integer, "CSIL"},
                                      {Kind::real, " efg"}}) {
    const std::size_t place = letters.find(format);
    if (format.size() != 1 || place == std::string_view::npos) continue;
    const ElementType type{kind, std::size_t{1} << place};
    return Layout{type.label_type(), decode_numbers(type)};
  }
  return std::nullopt;
}

void find_nulls(const ArrowArray& array, Range slots, Buffer<std::uint32_t>& places) {
  places.resize(slots.size());
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < slots.size(); ++place) {
    places[count] = place;
    count += 1 - bit(buffer<std::uint8_t>(array, 0), slots.begin + place);
  }
  places.resize(count);
}

class ArrowColumn final : public Column {
 public:
  ArrowColumn(const ArrowArray& array, Layout layout, std::string description)
      : Column(std::move(description), {static_cast<std::uint64_t>(array.length)}, layout.type),
        array_(array),
        decode_(std::move(layout.decode)) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, decode = decode_, nulls = Buffer<std::uint32_t>()](
                           const Box& box, const ColumnReader::Visit& visit) mutable {
      const std::uint64_t first = array_.offset + box.item(0);
      const Range slots{first, first + box.size()};
      if (has_nulls(array_)) find_nulls(array_, slots, nulls);
      try {
        visit({decode(array_, slots), nulls});
      } catch (const BadValue& bad) {
        throw ItemError(description(), box.item(bad.place), bad);
      }
    });
  }

 private:
  ArrowArray array_;  // a copy that is never released
  Decode decode_;
};

void check(int status, ArrowArrayStream& stream, const std::string& description) {
  if (status == 0) return;
  const char* reason = stream.get_last_error(&stream);
  throw Error(description + " could not be read: " + (reason != nullptr ? reason : "no reason given"));
}

}  // namespace

ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::string description) {
  std::optional<Layout> layout = layout_of(schema.format);
  if (!layout) return nullptr;
  ColumnPtr values = std::make_shared<ArrowColumn>(array, std::move(*layout), std::move(description));
  if (schema.dictionary == nullptr) return values;
  const ColumnPtr names = arrow_column(*schema.dictionary, *array.dictionary, values->description());
  return names ? coded_column(std::move(values), *names) : nullptr;
}

ColumnPtr arrow_column(ArrowArrayStream& stream, const std::string& description) {
  struct Chunks {
    std::deque<ArrowOwned<ArrowArray>> arrays;
    ColumnPtr column;
  };
  ArrowOwned<ArrowSchema> schema;
  check(stream.get_schema(&stream, &schema), stream, description);
  const auto chunks = std::make_shared<Chunks>();
  std::vector<ColumnPtr> parts;
  std::uint64_t size = 0;
  while (true) {
    ArrowArray& array = chunks->arrays.emplace_back();
    check(stream.get_next(&stream, &array), stream, description);
    if (array.release == nullptr) break;
    if (!parts.emplace_back(arrow_column(schema, array, description))) return nullptr;
    size += array.length;
  }
  if (parts.empty()) return line_numbers(description, 0, 0);
  chunks->column = stacked_column(std::move(parts), {size}, description);
  return {chunks, chunks->column.get()};
}

}  // namespace clustcmp

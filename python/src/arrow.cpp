#include "arrow.hpp"

#include <deque>

namespace clustcmp::python {
namespace {

template <class T>
const T* buffer(const ArrowArray& array, std::size_t number) {
  return static_cast<const T*>(array.buffers[number]);
}

bool bit(const ArrowArray& array, std::size_t number, std::size_t item) {
  const std::size_t place = array.offset + item;
  return (buffer<std::uint8_t>(array, number)[place / 8] >> (place % 8) & 1) != 0;
}

template <class Offset>
std::string_view text_between_offsets(const ArrowArray& array, std::size_t item) {
  const Offset* ends = buffer<Offset>(array, 1) + array.offset + item;
  return {buffer<char>(array, 2) + ends[0], static_cast<std::size_t>(ends[1] - ends[0])};
}

std::string_view viewed_text(const ArrowArray& array, std::size_t item) {
  // A short text lies in its view, in place of the last three fields.
  struct View {
    std::uint32_t length, prefix, buffer, offset;
  };
  const View& view = buffer<View>(array, 1)[array.offset + item];
  const bool is_inline = view.length <= sizeof view - sizeof view.length;
  return {is_inline ? reinterpret_cast<const char*>(&view) + sizeof view.length
                    : buffer<char>(array, 2 + view.buffer) + view.offset,
          view.length};
}

template <std::string_view (*text_of)(const ArrowArray&, std::size_t)>
class TextColumn final : public Column {
 public:
  explicit TextColumn(const ArrowArray& array) : Column(array.length, LabelType::text), array_(array) {}

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    std::vector<std::string_view> texts(run.size());
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (run.missing[i] == 0) texts[i] = text_of(array_, first + i);
    }
    maker.from_texts(texts, run);
  }

 private:
  const ArrowArray& array_;
};

class BooleanColumn final : public Column {
 public:
  explicit BooleanColumn(const ArrowArray& array)
      : Column(array.length, LabelType::signed_integer), array_(array) {}

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    std::vector<std::uint8_t> values(run.size());
    for (std::size_t i = 0; i < run.size(); ++i) values[i] = bit(array_, 1, first + i) ? 1 : 0;
    maker.from_numbers(values.data(), 1, run);
  }

 private:
  const ArrowArray& array_;
};

/// Marks the items that the array's validity bitmap says are null.
class NullableColumn final : public Column {
 public:
  NullableColumn(ColumnPtr values, const ArrowArray& array)
      : Column(values->size(), values->type()), values_(std::move(values)), array_(array) {}

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    for (std::size_t i = 0; i < run.size(); ++i) run.missing[i] |= bit(array_, 0, first + i) ? 0 : 1;
    values_->read(first, run, maker);
  }

 private:
  ColumnPtr values_;
  const ArrowArray& array_;
};

ColumnPtr arrow_numbers(std::string_view format, const ArrowArray& array) {
  // Each kind's format letters, from the narrowest type on.
  struct Family {
    NumberKind kind;
    std::string_view letters;
    std::size_t least_bytes;
  };
  for (const Family& family :
       {Family{NumberKind::signed_integer, "csil", 1}, Family{NumberKind::unsigned_integer, "CSIL", 1},
        Family{NumberKind::real, "fg", 4}}) {
    const std::size_t place = family.letters.find(format[0]);
    if (format.size() != 1 || place == std::string_view::npos) continue;
    const std::size_t bytes = family.least_bytes << place;
    const auto length = static_cast<std::size_t>(array.length);
    return number_column({buffer<char>(array, 1) + array.offset * bytes, family.kind, bytes, {length}, {1}});
  }
  return nullptr;
}

ColumnPtr values(std::string_view format, const ArrowArray& array) {
  if (format == "b") return std::make_shared<BooleanColumn>(array);
  if (format == "u" || format == "z") {
    return std::make_shared<TextColumn<text_between_offsets<std::int32_t>>>(array);
  }
  if (format == "U" || format == "Z") {
    return std::make_shared<TextColumn<text_between_offsets<std::int64_t>>>(array);
  }
  if (format == "vu" || format == "vz") return std::make_shared<TextColumn<viewed_text>>(array);
  return arrow_numbers(format, array);
}

/// A schema or an array that a producer has handed over.
template <class Struct>
struct Owned : Struct {
  Owned() : Struct{} {}
  Owned(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

void check(int status, ArrowArrayStream& stream) {
  if (status == 0) return;
  const char* reason = stream.get_last_error(&stream);
  throw Error(std::string("an Arrow column could not be read: ") +
              (reason != nullptr ? reason : "no reason given"));
}

}  // namespace

ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array) {
  ColumnPtr column = values(schema.format, array);
  if (!column) return nullptr;
  if (array.null_count != 0 && array.buffers[0] != nullptr) {
    column = std::make_shared<NullableColumn>(std::move(column), array);
  }
  if (schema.dictionary == nullptr) return column;
  ColumnPtr categories = arrow_column(*schema.dictionary, *array.dictionary);
  return categories ? coded_column(std::move(column), std::move(categories)) : nullptr;
}

ColumnPtr arrow_column(ArrowArrayStream& stream) {
  struct Chunks {
    std::deque<Owned<ArrowArray>> arrays;
    ColumnPtr column;
  };
  Owned<ArrowSchema> schema;
  check(stream.get_schema(&stream, &schema), stream);
  const auto chunks = std::make_shared<Chunks>();
  std::vector<ColumnPtr> parts;
  while (true) {
    ArrowArray& array = chunks->arrays.emplace_back();
    check(stream.get_next(&stream, &array), stream);
    if (array.release == nullptr) break;
    if (!parts.emplace_back(arrow_column(schema, array))) return nullptr;
  }
  chunks->column = joined_column(std::move(parts));
  return {chunks, chunks->column.get()};
}

}  // namespace clustcmp::python

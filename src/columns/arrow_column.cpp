#include "columns/arrow_column.hpp"

#include <deque>

#include "columns/arrow_decoder.hpp"
#include "columns/coded_column.hpp"
#include "columns/flat_columns.hpp"
#include "columns/stacked_column.hpp"

namespace clustcmp {
namespace {

class ArrowColumn final : public Column {
 public:
  ArrowColumn(const ArrowArray& array, ArrowDecoder decoder, std::string description)
      : Column(std::move(description), {static_cast<std::uint64_t>(array.length)}, decoder.type()),
        array_(array),
        decoder_(std::move(decoder)) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, decoder = decoder_](const Box& box, const ColumnReader::Visit& visit) mutable {
      try {
        visit(decoder.decode(array_, {box.item(0), box.item(0) + box.size()}));
      } catch (const BadValue& bad) {
        throw ItemError(description(), box.item(bad.place), bad);
      }
    });
  }

 private:
  ArrowArray array_;  // a copy that is never released
  ArrowDecoder decoder_;
};

void check(int status, ArrowArrayStream& stream, const std::string& description) {
  if (status == 0) return;
  const char* reason = stream.get_last_error(&stream);
  throw Error(description + " could not be read: " + (reason != nullptr ? reason : "no reason given"));
}

}  // namespace

ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::string description) {
  std::optional<ArrowDecoder> decoder = ArrowDecoder::of(schema.format, schema.metadata);
  if (!decoder || is_arrow_time(schema.format)) return nullptr;
  ColumnPtr values = std::make_shared<ArrowColumn>(array, std::move(*decoder), std::move(description));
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

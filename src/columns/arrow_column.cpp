#include "columns/arrow_column.hpp"

#include "columns/arrow_decoder.hpp"
#include "columns/coded_column.hpp"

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
        visit(decoder.decode(array_, box.run()));
      } catch (const BadValue& bad) {
        throw ItemError(description(), box.item(bad.place), bad);
      }
    });
  }

 private:
  ArrowArray array_;  // a copy that is never released
  ArrowDecoder decoder_;
};

}  // namespace

ColumnPtr arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::string description) {
  std::optional<ArrowDecoder> decoder = ArrowDecoder::of(schema.format, schema.metadata);
  if (!decoder || is_arrow_time(schema.format)) return nullptr;
  ColumnPtr values = std::make_shared<ArrowColumn>(array, std::move(*decoder), std::move(description));
  if (schema.dictionary == nullptr) return values;
  const ColumnPtr names = arrow_column(*schema.dictionary, *array.dictionary, values->description());
  return names ? coded_column(std::move(values), *names) : nullptr;
}

}  // namespace clustcmp

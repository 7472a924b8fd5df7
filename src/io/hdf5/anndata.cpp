#include "io/hdf5/anndata.hpp"

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"
#include "io/array/array_column.hpp"
#include "io/array/run_builder.hpp"

namespace clustcmp::hdf5 {
namespace {

/// Categories such as 1 and 01 are two names, but would be one number.
bool numbers_clash(const StoredArray& categories) {
  std::vector<WholeNumber> numbers;
  for_all_texts(categories, [&](std::span<const std::string_view> texts) {
    for (const std::string_view text : texts) {
      if (const auto number = parse_whole_number(text)) numbers.push_back(*number);
    }
  });
  std::ranges::sort(numbers);
  return std::ranges::adjacent_find(numbers) != numbers.end();
}

class CategoricalReader final : public BoxReader {
 public:
  CategoricalReader(const ArrayColumn& column, const StoredArray& categories, LabelCoder& coder)
      : BoxReader(column.size()), column_(column), codes_(column.ArrayColumn::reader(coder)) {
    for_all_texts(categories, [&](std::span<const std::string_view> texts) { run_.append(texts, coder); });
    const LabelRun names = run_.run();
    for (const Key key : std::get<std::span<const Key>>(names.keys)) keys_.emplace_back(key);
    for (const std::uint32_t place : names.missing) keys_[place + 1].reset();
  }

  LabelRun read_box(const Box& box) override {
    run_.clear();
    const std::span<Key> keys = run_.extend(box.size());
    std::visit(
        [&](auto codes) {
          for (std::size_t place = 0; place < codes.size(); ++place) {
            const std::uint64_t entry = static_cast<std::uint64_t>(Key{codes[place]}) + 1;
            if (entry >= keys_.size()) {
              throw_item_error(
                  column_.description(), box, place,
                  "the code " + std::to_string(codes[place]) + " has no category; the file is damaged");
            }
            keys[place] = keys_[entry].value_or(0);
            if (!keys_[entry]) run_.add_missing(place);
          }
        },
        codes_->read_box(box).keys);
    return run_.run();
  }

 private:
  const ArrayColumn& column_;
  std::unique_ptr<LabelReader> codes_;
  std::vector<std::optional<Key>> keys_{std::nullopt};  // by code, from -1 on
  RunBuilder run_;
};

class CategoricalColumn final : public ArrayColumn {
 public:
  CategoricalColumn(StoredArray codes, StoredArray categories)
      : ArrayColumn(std::move(codes)),
        categories_(std::move(categories)),
        type_(numbers_clash(categories_) ? LabelType::exact_text : LabelType::text) {}

  LabelType type() const override { return type_; }
  std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override {
    return std::make_unique<CategoricalReader>(*this, categories_, coder);
  }

 private:
  StoredArray categories_;
  LabelType type_;
};

class NullableReader final : public BoxReader {
 public:
  NullableReader(const ArrayColumn& column, const StoredArray& mask, LabelCoder& coder)
      : BoxReader(column.size()), values_(column.ArrayColumn::reader(coder)), mask_(mask.reader()) {}

  LabelRun read_box(const Box& box) override {
    const LabelRun values = values_->read_box(box);
    const std::span<const std::byte> mask = mask_->read(box);
    missing_.clear();
    auto empty = values.missing.begin();
    for (std::uint32_t place = 0; place < mask.size(); ++place) {
      const bool is_empty = empty != values.missing.end() && *empty == place;
      if (is_empty) ++empty;
      if (is_empty || mask[place] != std::byte{0}) missing_.push_back(place);
    }
    return {values.keys, missing_};
  }

 private:
  std::unique_ptr<LabelReader> values_;
  std::unique_ptr<ArrayReader> mask_;
  std::vector<std::uint32_t> missing_;
};

class NullableColumn final : public ArrayColumn {
 public:
  NullableColumn(StoredArray values, StoredArray mask)
      : ArrayColumn(std::move(values)), mask_(std::move(mask)) {}

  std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override {
    return std::make_unique<NullableReader>(*this, mask_, coder);
  }

 private:
  StoredArray mask_;
};

}  // namespace

std::unique_ptr<LabelColumn> categorical_column(StoredArray codes, StoredArray categories) {
  if (codes.element.label_type() != LabelType::signed_integer ||
      codes.element.kind == ElementType::Kind::real) {
    throw Error(codes.description + " is damaged: its codes are not signed integers");
  }
  return std::make_unique<CategoricalColumn>(std::move(codes), std::move(categories));
}

std::unique_ptr<LabelColumn> nullable_column(StoredArray values, StoredArray mask) {
  if (mask.shape != values.shape || mask.shape.size() != 1 || mask.element.size != 1) {
    throw Error(values.description + " is damaged: its mask is not one boolean for each value");
  }
  return std::make_unique<NullableColumn>(std::move(values), std::move(mask));
}

}  // namespace clustcmp::hdf5

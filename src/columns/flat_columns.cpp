#include "columns/flat_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "clustcmp/core/labels/number_text.hpp"
#include "columns/text_reader.hpp"

namespace clustcmp {
namespace {

class LineNumbers final : public Column {
 public:
  LineNumbers(std::string description, std::uint64_t size, Key first, Key step)
      : Column(std::move(description), {size}, LabelType::signed_integer), first_(first), step_(step) {}

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, numbers = Buffer<Key>()](const Box& box, const auto& visit) mutable {
      numbers.resize(box.size());
      std::uint64_t item = box.item(0);
      for (Key& number : numbers) number = static_cast<Key>(first_ + step_ * item++);
      visit({std::span<const Key>(numbers)});
    });
  }

 private:
  Key first_;
  Key step_;
};

class FileNumbers final : public Column {
 public:
  explicit FileNumbers(std::vector<std::uint64_t> ends)
      : Column("", {ends.back()}, LabelType::signed_integer), ends_(std::move(ends)) {}

  std::optional<Shape> tile(const Shape& array) const override { return Shape(array.size(), 1); }

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, numbers = Buffer<std::int32_t>()](const Box& box, const auto& visit) mutable {
      numbers.resize(box.size());
      for (std::size_t place = 0; place < numbers.size();) {
        const auto file = std::ranges::upper_bound(ends_, box.item(place));
        const auto is_in_file = [&](const std::int32_t& slot) {
          return box.item(&slot - numbers.data()) < *file;
        };
        const auto end = std::partition_point(numbers.begin() + place, numbers.end(), is_in_file);
        std::fill(numbers.begin() + place, end, file - ends_.begin());
        place = end - numbers.begin();
      }
      visit({std::span<const std::int32_t>(numbers)});
    });
  }

 private:
  std::vector<std::uint64_t> ends_;
};

class ConstantColumn final : public Column {
 public:
  ConstantColumn(std::string description, std::uint64_t size, std::optional<std::string> text)
      : Column(std::move(description), {size}, LabelType::text),
        text_(std::move(text)),
        names_{text_ ? *text_ : std::string_view()} {}

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader(
        [this, codes = std::vector<std::uint8_t>()](const Box& box, const auto& visit) mutable {
          codes.resize(box.size());
          visit({.values = std::span<const std::uint8_t>(codes), .categories = &names_});
        });
  }

 private:
  std::optional<std::string> text_;
  std::vector<std::string_view> names_;
};

void append_by_value(std::string_view id, std::string& text) {
  const auto value = plain_number(id) == not_plain ? parse_whole_number(id) : std::nullopt;
  if (value) {
    text += fmt::to_string(*value);
  } else if (!is_missing_word(id)) {
    text += id;
  }
}

std::string joint_description(const std::vector<ColumnPtr>& parts) {
  std::string text;
  for (const ColumnPtr& part : parts) {
    if (!part->description().empty()) text += (text.empty() ? "" : " with ") + part->description();
  }
  return text;
}

class CombinedColumn final : public Column {
 public:
  CombinedColumn(std::vector<ColumnPtr> parts, std::vector<bool> by_value)
      : Column(joint_description(parts), {parts.front()->size()}, LabelType::exact_text),
        parts_(std::move(parts)),
        by_value_(std::move(by_value)) {}

  std::uint64_t next_border(std::uint64_t item) const override { return parts_.front()->next_border(item); }
  std::optional<Range> held_items() const override { return parts_.front()->held_items(); }
  std::uint64_t grain() const override { return parts_.front()->grain(); }
  std::unique_ptr<ColumnReader> reader() const override { return std::make_unique<Reader>(*this); }

 private:
  class Reader final : public ColumnReader {
   public:
    explicit Reader(const CombinedColumn& column) : by_value_(column.by_value_) {
      for (const ColumnPtr& part : column.parts_) parts_.emplace_back(*part);
    }

    void read(const Box& box, const Visit& visit) override {
      const Range items = box.run();
      joined_.resize(items.size());
      for (std::string& text : joined_) text.clear();
      for (std::size_t part = 0; part < parts_.size(); ++part) {
        parts_[part].read(items, [&](std::uint64_t item, Texts values) {
          for (const std::string_view value : values) {
            std::string& text = joined_[item++ - items.begin];
            if (part > 0) text += '\0';
            if (by_value_[part]) {
              append_by_value(value, text);
            } else {
              text += value;
            }
          }
        });
      }
      views_.assign(joined_.begin(), joined_.end());
      visit({Texts(views_)});
    }

   private:
    const std::vector<bool>& by_value_;
    std::vector<TextReader> parts_;
    std::vector<std::string> joined_;  // they keep their room from one read to the next
    std::vector<std::string_view> views_;
  };

  std::vector<ColumnPtr> parts_;
  std::vector<bool> by_value_;
};

}  // namespace

ColumnPtr line_numbers(std::string description, std::uint64_t size, Key first, Key step) {
  return std::make_shared<LineNumbers>(std::move(description), size, first, step);
}

ColumnPtr file_numbers(const std::vector<Shape>& files) {
  std::vector<std::uint64_t> ends(files.size());
  std::transform_inclusive_scan(files.begin(), files.end(), ends.begin(), std::plus(), volume);
  return std::make_shared<FileNumbers>(std::move(ends));
}

ColumnPtr constant_column(std::string description, std::uint64_t size, std::optional<std::string> text) {
  return std::make_shared<ConstantColumn>(std::move(description), size, std::move(text));
}

ColumnPtr combined_column(std::vector<ColumnPtr> parts, const std::vector<bool>& by_value) {
  if (parts.size() == 1 && !by_value.front()) return parts.front();
  return std::make_shared<CombinedColumn>(std::move(parts), by_value);
}

}  // namespace clustcmp

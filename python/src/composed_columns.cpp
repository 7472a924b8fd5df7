// Columns that are made of other columns.

#include "column.hpp"

namespace clustcmp::python {
namespace {

class MaskedColumn final : public Column {
 public:
  MaskedColumn(ColumnPtr labels, const std::uint8_t* missing)
      : Column(labels->size(), labels->type()), labels_(std::move(labels)), missing_(missing) {}

  void prepare(KeyMaker& maker) override { labels_->prepare(maker); }

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    for (std::size_t i = 0; i < run.size(); ++i) run.missing[i] |= missing_[first + i];
    labels_->read(first, run, maker);
  }

 private:
  ColumnPtr labels_;
  const std::uint8_t* missing_;
};

class CodedColumn final : public Column {
 public:
  CodedColumn(ColumnPtr codes, ColumnPtr categories)
      : Column(codes->size(), categories->type()),
        codes_(std::move(codes)),
        categories_(std::move(categories)) {}

  void prepare(KeyMaker& maker) override {
    categories_->prepare(maker);
    // A small slice of a column carries all its categories, and must not pay for them.
    if (categories_->size() > 4 * size()) return;
    keys_.resize(categories_->size());
    missing_.assign(categories_->size(), 0);
    const KeyRun all{keys_, missing_};
    for (std::size_t first = 0; first < all.size(); first += run_items) {
      categories_->read(first, all.part(first, std::min(run_items, all.size() - first)), maker);
    }
  }

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    codes_->read(first, run, code_maker_);
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Key code = run.keys[i];
      if (run.missing[i] != 0 || code < 0) {
        run.missing[i] = 1;
      } else if (code < std::ssize(keys_)) {
        run.keys[i] = keys_[code];
        run.missing[i] = missing_[code];
      } else if (static_cast<std::size_t>(code) < categories_->size()) {
        categories_->read(code, run.part(i, 1), maker);
      } else {
        throw Error("a categorical column has a code beyond its categories");
      }
    }
  }

 private:
  ColumnPtr codes_;
  ColumnPtr categories_;
  mutable KeyMaker code_maker_{"a code", LabelType::signed_integer};
  Buffer<Key> keys_;  // by category, if prepared
  Buffer<std::uint8_t> missing_;
};

class JoinedColumn final : public Column {
 public:
  JoinedColumn(std::vector<ColumnPtr> parts, std::vector<std::size_t> starts)
      : Column(starts.back(), parts.empty() ? LabelType::signed_integer : parts[0]->type()),
        parts_(std::move(parts)),
        starts_(std::move(starts)) {}

  [[nodiscard]] Keys stored_keys() const override {
    return parts_.size() == 1 ? parts_[0]->stored_keys() : Keys();
  }

  void prepare(KeyMaker& maker) override {
    for (const ColumnPtr& part : parts_) part->prepare(maker);
  }

  void read(std::size_t first, KeyRun run, KeyMaker& maker) const override {
    for (std::size_t done = 0; done < run.size();) {
      const std::size_t item = first + done;
      const std::size_t part = std::ranges::upper_bound(starts_, item) - starts_.begin() - 1;
      const std::size_t count = std::min(run.size() - done, starts_[part + 1] - item);
      parts_[part]->read(item - starts_[part], run.part(done, count), maker);
      done += count;
    }
  }

 private:
  std::vector<ColumnPtr> parts_;
  std::vector<std::size_t> starts_;  // of each part, and then the end
};

}  // namespace

ColumnPtr masked_column(ColumnPtr labels, const std::uint8_t* missing) {
  return std::make_shared<MaskedColumn>(std::move(labels), missing);
}

ColumnPtr coded_column(ColumnPtr codes, ColumnPtr categories) {
  return std::make_shared<CodedColumn>(std::move(codes), std::move(categories));
}

ColumnPtr joined_column(std::vector<ColumnPtr> parts) {
  std::vector<std::size_t> starts{0};
  for (const ColumnPtr& part : parts) starts.push_back(starts.back() + part->size());
  return std::make_shared<JoinedColumn>(std::move(parts), std::move(starts));
}

}  // namespace clustcmp::python

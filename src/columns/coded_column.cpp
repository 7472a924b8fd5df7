#include "columns/coded_column.hpp"

#include "clustcmp/core/labels/number_text.hpp"
#include "columns/text_reader.hpp"

namespace clustcmp {
namespace {

/// Is stored as `inner` is, and passes its pieces through a function of each reader's own.
class ChangedColumn final : public Column {
 public:
  ChangedColumn(ColumnPtr inner, LabelType type, ChangePieces change)
      : Column(inner->description(), inner->shape(), type),
        inner_(std::move(inner)),
        change_(std::move(change)) {}

  std::uint64_t next_border(std::uint64_t item) const override { return inner_->next_border(item); }
  std::uint64_t grain() const override { return inner_->grain(); }
  std::optional<Range> held_items() const override { return inner_->held_items(); }
  std::vector<Shape> file_shapes() const override { return inner_->file_shapes(); }
  std::optional<Shape> tile(const Shape& array) const override { return inner_->tile(array); }
  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([inner = inner_->reader(), change = change_](
                           const Box& box, const auto& visit) mutable { change(*inner, box, visit); });
  }

 private:
  ColumnPtr inner_;
  ChangePieces change_;
};

/// One reader's way through a mask.
class Masker {
 public:
  explicit Masker(ColumnPtr mask) : mask_(std::move(mask)) {}

  void operator()(ColumnReader& values, const Box& box, const ColumnReader::Visit& visit) {
    read_marks(box);
    std::uint8_t* marks = marks_.data();
    values.read(box, [&](Piece piece) {
      const std::span own(std::exchange(marks, marks + piece.size()), piece.size());
      for (const std::uint32_t place : piece.missing) own[place] = 1;
      missing_.resize(own.size());
      std::size_t count = 0;
      for (std::uint32_t place = 0; place < own.size(); ++place) {
        missing_[count] = place;
        count += own[place] != 0 ? 1 : 0;
      }
      piece.missing = std::span(missing_).first(count);
      visit(piece);
    });
  }

 private:
  void read_marks(const Box& box) {
    if (!reader_) reader_ = mask_->reader();
    marks_.clear();
    reader_->read(box, [&](const Piece& piece) {
      const auto add = [&]<class Value>(std::span<const Value> marks) {
        if constexpr (sizeof(Value) == 1) {
          marks_.insert(marks_.end(), marks.begin(), marks.end());
        } else {
          throw BadValue{0, "a mask must hold booleans"};
        }
      };
      std::visit(add, piece.values);
    });
  }

  ColumnPtr mask_;
  std::shared_ptr<ColumnReader> reader_;
  Buffer<std::uint8_t> marks_;
  Buffer<std::uint32_t> missing_;
};

}  // namespace

LabelType type_of_names(Texts names, LabelType stored) {
  const auto is_plain = [](std::string_view name) { return name.empty() || plain_number(name) != not_plain; };
  if (std::ranges::all_of(names, is_plain)) return stored;
  std::vector<WholeNumber> numbers;
  bool all_whole = true;
  for (const std::string_view name : names) {
    const std::optional<WholeNumber> number = parse_whole_number(name);
    if (number) numbers.push_back(*number);
    all_whole = all_whole &&
                (name.empty() || (number && (*number <= INT64_MAX || stored == LabelType::unsigned_integer)));
  }
  std::ranges::sort(numbers);
  if (std::ranges::adjacent_find(numbers) != numbers.end()) return LabelType::exact_text;
  return all_whole || is_text(stored) ? stored : LabelType::text;
}

ColumnPtr changed_column(ColumnPtr inner, LabelType type, ChangePieces change) {
  return std::make_shared<ChangedColumn>(std::move(inner), type, std::move(change));
}

ColumnPtr coded_column(ColumnPtr codes, const Column& categories) {
  const auto names = std::make_shared<TextList>();
  TextReader(categories).read({0, categories.size()}, *names);
  const LabelType type = type_of_names(names->views(), categories.type());
  const auto add_names = [names](ColumnReader& inner, const Box& box, const ColumnReader::Visit& visit) {
    inner.read(box, [&](Piece piece) {
      const auto is_integer = []<class Value>(std::span<const Value>) { return std::integral<Value>; };
      if (!std::visit(is_integer, piece.values))
        throw BadValue{0, "the codes of categories must be integers"};
      piece.categories = &names->views();
      visit(piece);
    });
  };
  return changed_column(std::move(codes), type, add_names);
}

ColumnPtr masked_column(ColumnPtr values, ColumnPtr mask) {
  if (mask->shape() != values->shape())
    throw Error(values->description() + " is damaged: its mask is not one boolean for each value");
  const LabelType type = values->type();
  return changed_column(std::move(values), type, Masker(std::move(mask)));
}

ColumnPtr verbatim_column(ColumnPtr values) {
  if (!is_text(values->type())) return values;
  return changed_column(std::move(values), LabelType::exact_text, &ColumnReader::read);
}

}  // namespace clustcmp

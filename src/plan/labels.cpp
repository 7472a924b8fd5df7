#include "plan/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"
#include "columns/scan.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

/// Drops the columns that are `unlikely`, unless fewer than `least` would be left.
template <class Test>
void narrow(std::vector<ColumnFacts>& columns, std::size_t least, Test unlikely) {
  if (columns.size() <= least) return;
  std::vector<ColumnFacts> kept = columns;
  std::erase_if(kept, unlikely);
  if (kept.size() >= least) columns = std::move(kept);
}

/// Of two columns, keeps the one that has a repeat, or else the one that looks less like ids.
void drop_ids(std::vector<ColumnFacts>& pair) {
  const auto sample_differs = [](const ColumnFacts& column) {
    const std::string first = column.header();
    return !column.profile().repeat &&
           !(is_word(first) && std::ranges::count(column.profile().distinct, first) > 0);
  };
  narrow(pair, 1, sample_differs);
  if (!std::ranges::all_of(pair, sample_differs)) return;
  // Labels repeat early, so neither column is held in memory for long.
  constexpr std::uint64_t growth = 8;
  const std::uint64_t size = pair.front().column->size();
  for (std::uint64_t rows = pair.front().profile().values; rows < size && pair.size() == 2;) {
    rows = std::min(size, rows * growth);
    const std::array repeats{pair[0].repeats_within(rows), pair[1].repeats_within(rows)};
    if (repeats[0] && repeats[1]) return;
    if (repeats[0] || repeats[1]) pair.erase(pair.begin() + (repeats[0] ? 1 : 0));
  }
  narrow(pair, 1, [](const ColumnFacts& column) { return !column.holds(column.header()); });
  narrow(pair, 1, [](const ColumnFacts& column) {
    return is_usual_id_name(column.header()) || column.header().empty();
  });
  narrow(pair, 1, [](const ColumnFacts& column) { return column.profile().numbers_its_rows; });
  if (pair.size() == 2 && !find_difference(*pair[0].column, *pair[1].column, pair[0].crew())) pair.pop_back();
}

/// Reads an array along one of its dimensions.
class LineReader {
 public:
  LineReader(const Column& array, Shape shape) : reader_(array.reader()), shape_(std::move(shape)) {}

  /// True if line number `line`, of those along `axis`, is all 0 but for one 1.
  bool is_one_hot(std::size_t axis, std::uint64_t line) {
    constexpr std::uint64_t step = 64;  // most arrays show at once that they are not
    Shape across = shape_;
    across[axis] = 1;
    const Shape strides = strides_of(across);
    Box box{shape_, Shape(shape_.size()), Shape(shape_.size(), 1)};
    for (std::size_t other = 0; other < shape_.size(); ++other)
      box.start[other] = line / strides[other] % across[other];
    std::uint64_t ones = 0;
    for (; box.start[axis] < shape_[axis] && ones < 2; box.start[axis] += step) {
      box.lengths[axis] = std::min(step, shape_[axis] - box.start[axis]);
      const auto count = [&]<class Value>(std::span<const Value> values) {
        holds_bytes_ = std::same_as<Value, std::uint8_t>;
        if constexpr (std::is_arithmetic_v<Value>) {
          for (const Value value : values) ones += value == 0 ? 0 : value == 1 ? 1 : 2;
        }
      };
      reader_->read(box, [&](const Piece& piece) { std::visit(count, piece.values); });
    }
    return ones == 1;
  }

  [[nodiscard]] bool holds_bytes() const { return holds_bytes_; }

 private:
  std::unique_ptr<ColumnReader> reader_;
  Shape shape_;
  bool holds_bytes_ = false;
};

}  // namespace

std::vector<ColumnFacts> label_columns(std::vector<ColumnFacts> columns) {
  const auto mostly_empty = [](const ColumnFacts& column) { return column.profile().mostly_empty(); };
  narrow(columns, 1,
         [](const ColumnFacts& column) { return column.field.is_index && column.profile().all_differ(); });
  narrow(columns, 2, mostly_empty);
  narrow(columns, 2, [](const ColumnFacts& column) { return column.profile().numbers_its_rows; });
  if (columns.size() == 2) drop_ids(columns);
  narrow(columns, 1, mostly_empty);
  return columns;
}

GlobMatch judge_match(const ColumnFacts& column, bool is_first) {
  const Profile& profile = column.profile();
  if (!profile.all_differ()) return GlobMatch::candidate;
  if (is_declared_as_ids(column.field)) return GlobMatch::named_ids;
  // Past the first column, whole numbers that all differ are a clustering into singletons.
  return is_first || !profile.numeric() || profile.fractional ? GlobMatch::likely_ids : GlobMatch::candidate;
}

bool na_may_be_a_code(const ColumnFacts& column) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  std::ptrdiff_t lead_of_codes = 0;
  for (const std::string_view label : column.profile().distinct) {
    if (!is_missing_word(label))
      lead_of_codes += label.size() == 2 && std::ranges::all_of(label, is_capital) ? 1 : -1;
  }
  return lead_of_codes > 0 && column.holds("NA");
}

std::optional<std::string_view> find_listed_clusters(const Labels& labels) {
  std::optional<std::string_view> list;
  bool has_number = false;
  for (ClusterId cluster = 0; labels.is_text() && cluster < labels.size(); ++cluster) {
    const std::string_view label = labels.text(cluster);
    if (label.find_first_not_of("0123456789- ;|") != std::string_view::npos) return std::nullopt;
    if (label.find_first_of(" ;|") == std::string_view::npos) {
      has_number = true;
    } else if (!list) {
      list = label;
    }
  }
  return has_number ? list : std::nullopt;
}

void check_header_is_no_item(const Store& store, const std::string& key, const Labels& labels,
                             const Execution& execution) {
  if (!labels.is_text() || store.first_lines().empty()) return;
  const std::vector<Field> fields = store.fields();
  const std::optional<std::string> header = std::ranges::find(fields, key, &Field::key)->header;
  bool is_label = false;
  for (ClusterId cluster = 0; header && cluster < labels.size(); ++cluster)
    is_label = is_label || labels.text(cluster) == *header;
  if (!is_label || fields.size() < 2) return;
  const ColumnPtr cells = store.column(key, ReadAs::cells);
  const auto is_in_header = [&](std::uint64_t row, std::string_view text) {
    return text == header && std::ranges::all_of(fields, [&](const Field& field) {
             return text_at(*store.column(field.key, ReadAs::cells), row) == field.header;
           });
  };
  if (!find_text(*cells, {0, cells->size()}, execution, is_in_header)) return;
  throw Error(store.description() +
              " has its header again further down, as when files are joined with cat; delete those lines, "
              "or give the files as a glob");
}

void check_holds_labels(const Column& array) {
  const Shape shape = squeezed(array.shape());
  if (shape.size() < 2 || array.size() == 0 || is_text(array.type()) || !array.tile(shape)) return;
  constexpr std::uint64_t sampled_lines = 256;
  LineReader reader(array, shape);
  for (const std::size_t axis : {shape.size() - 1, std::size_t{0}}) {
    const std::uint64_t lines = array.size() / shape[axis];
    const std::uint64_t sampled = std::min(lines, sampled_lines);
    bool is_one_hot = axis > 0 || shape[axis] < lines;
    for (std::uint64_t line = 0; is_one_hot && line < sampled; ++line)
      is_one_hot = reader.is_one_hot(axis, even_part(lines, line, sampled).begin);
    if (!is_one_hot) continue;
    throw Error(
        fmt::format("{} is a one-hot matrix of {}, not labels; take its argmax along the {} dimension, or "
                    "give a slice such as [:] if it does hold labels",
                    array.description(), shape_text(array.shape()), axis == 0 ? "first" : "last"));
  }
  if ((shape.back() == 3 || shape.back() == 4) && reader.holds_bytes()) {
    throw Error(fmt::format(
        "{} holds bytes in the shape {}, as the channels of a colour image are; make one integer of "
        "each colour, or give a slice: [...,0] for one channel, or [:] if each byte is a label",
        array.description(), shape_text(array.shape())));
  }
}

void check_not_image_sets(const Column& reference, const Column& candidate, const Wording& wording) {
  const std::vector<Shape> shapes = reference.file_shapes();
  const auto is_image = [](const Shape& shape) { return squeezed(shape).size() >= 2; };
  if (shapes.size() < 2 || !std::ranges::all_of(shapes, is_image) ||
      !std::ranges::equal(shapes, candidate.file_shapes(), {}, squeezed, squeezed)) {
    return;
  }
  if (&reference == &candidate) {  // the first source of a matrix
    throw Error(fmt::format(
        "{} is {} images, whose labels may be their own or shared; give {} if a label means the same in all",
        reference.description(), shapes.size(), wording.flag("stack")));
  }
  throw Error(
      fmt::format("{} and {} are {} images each, whose labels may be their own or shared; give {} if a label "
                  "means the same in all, or {} if each image is numbered on its own",
                  reference.description(), candidate.description(), shapes.size(), wording.flag("stack"),
                  wording.flag("by-file")));
}

}  // namespace clustcmp

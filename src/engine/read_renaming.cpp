#include "engine/read_renaming.hpp"

#include <fmt/format.h>

#include "clustcmp/core/labels/label_rules.hpp"
#include "columns/excerpt.hpp"
#include "columns/key_reader.hpp"
#include "engine/open_sources.hpp"

namespace clustcmp {
namespace {

/// A missing value is the key of the empty text.
Buffer<Key> read_keys(const Column& column, LabelCoder& coder, Key empty) {
  Buffer<Key> keys(column.size());
  KeyReader reader(column, coder);
  Execution().for_ranges(keys.size(), column.grain(), [&](std::size_t first, std::size_t end) {
    const LabelRun run = reader.read(flat_box(keys.size(), first, end - first));
    std::visit([&](auto values) { std::ranges::copy(values, &keys[first]); }, run.keys);
    for (const std::uint32_t place : run.missing) keys[first + place] = empty;
  });
  return keys;
}

bool has_word(const Labels& texts, const MissingWords& missing) {
  for (ClusterId cluster = 0; cluster < texts.named(); ++cluster) {
    if (!missing.is_whole_or_missing(texts.text(cluster))) return true;
  }
  return false;
}

class RenamingReader {
 public:
  RenamingReader(const Source& source, const InputOptions& options)
      : name_(source.argument), options_(options) {
    if (source.store->is_table() && !source.name) {
      read_table(source.store);
    } else {
      read_array(*source.store, source.name);
    }
  }

  Renaming renaming_for(const Labels& labels, bool by_value) const {
    std::vector<std::size_t> rows;
    bool are_numbers = true;
    for (std::size_t row = 0; row < from_.size(); ++row) {
      if (from_[row] == empty_ || (by_value && !number_of(from_[row]))) {
        if ((row == 0 && may_start_with_names_) || (from_[row] == empty_ && to_[row] == empty_)) continue;
        throw Error(
            fmt::format("{} maps {}, which cannot be one of the candidate's labels; mend or delete that line",
                        name_, from_[row] == empty_ ? "an empty cell" : excerpt(text_of(from_[row]))));
      }
      if (to_[row] == empty_)
        throw Error(fmt::format("{} has no new name for {}", name_, excerpt(text_of(from_[row]))));
      are_numbers = are_numbers && number_of(to_[row]);
      rows.push_back(row);
    }
    Renaming renaming{by_value ? Labels() : Labels::of_text(),
                      are_numbers && !labels.is_text() ? Labels() : Labels::of_text()};
    for (const std::size_t row : rows) {
      append(from_[row], renaming.from);
      append(to_[row], renaming.to);
    }
    if (const std::optional<ClusterId> row = find_second_name(renaming))
      throw Error(fmt::format("{} maps {} twice, to different labels; keep one line for it", name_,
                              excerpt(renaming.from.name(*row))));
    if (may_start_with_pandas_header_ && std::ranges::count(clusters_labelled(labels, "0"), true) > 0) {
      throw Error(fmt::format(
          "{}: the first line, 0,1, may be pandas' header or a row; put the header from,to in its "
          "place or above it",
          name_));
    }
    return renaming;
  }

 private:
  void read_table(StorePtr store) {
    std::vector<Field> fields = store->fields();
    if (fields.size() > 2) std::erase_if(fields, [](const Field& field) { return field.is_index; });
    const auto from = std::ranges::find(fields, "from", &Field::header);
    const auto to = std::ranges::find(fields, "to", &Field::header);
    const bool has_header = from != fields.end() && to != fields.end();
    if (has_header) fields = {*from, *to};
    if (fields.size() != 2)
      refuse(fmt::format("has {} {}", fields.size(), fields.size() == 1 ? "column" : "columns"));
    if (store->may_lack_header()) {
      const bool has_index = store->fields().size() > 2;
      may_start_with_pandas_header_ =
          !has_index && fields[0].header == "0" && fields[1].header == "1" && options_.header != false;
      may_start_with_names_ = !has_header && !has_index;
      store = store->with_header(has_header || has_index);
    }
    from_ = read_keys(*store->column(fields[0].key, ReadAs::labels), coder_, empty_);
    to_ = read_keys(*store->column(fields[1].key, ReadAs::labels), coder_, empty_);
  }

  void read_array(const Store& store, const std::optional<std::string>& name) {
    const std::vector<Field> fields = name ? std::vector<Field>() : store.fields();
    const std::optional<Field> field = name                 ? store.find(*name)
                                       : fields.size() == 1 ? std::optional(fields[0])
                                                            : std::nullopt;
    if (!field) throw Error(store.choice_message(name));
    const ColumnPtr array = store.column(field->key, ReadAs::labels);
    const Shape& shape = array->shape();
    if (shape.size() != 2 || (shape[0] != 2 && shape[1] != 2)) refuse("has the shape " + shape_text(shape));
    const Buffer<Key> keys = read_keys(*array, coder_, empty_);
    const bool has_rows = shape[1] == 2;
    for (std::size_t row = 0; row < keys.size() / 2; ++row) {
      from_.push_back(keys[has_rows ? 2 * row : row]);
      to_.push_back(keys[has_rows ? 2 * row + 1 : keys.size() / 2 + row]);
    }
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw Error(fmt::format("{} {}, but {} needs two columns: from and to", name_, problem,
                            options_.wording.option("map-candidate")));
  }

  [[nodiscard]] std::optional<WholeNumber> number_of(Key key) const {
    return key >= 0 ? key : parse_whole_number(coder_.text_while_encoding(key));
  }
  [[nodiscard]] std::string text_of(Key key) const {
    std::string text;
    coder_.spell(key, text);
    return text;
  }
  void append(Key key, Labels& labels) const {
    if (labels.is_text()) return labels.append(text_of(key));
    labels.append(number_of(key).value_or(0));
  }

  std::string name_;
  const InputOptions& options_;
  LabelCoder coder_{LabelType::text};
  Key empty_ = coder_.key_of("");
  Buffer<Key> from_, to_;
  bool may_start_with_names_ = false;  // which need no telling apart, as they are no labels
  bool may_start_with_pandas_header_ = false;
};

}  // namespace

Renaming read_renaming(const Source& source, const Labels& labels,
                       const std::optional<MissingWords>& by_value_beside, const Run& run) {
  const bool spell_numbers = labels.is_text() && by_value_beside && !has_word(labels, *by_value_beside);
  const Renaming renaming = RenamingReader(opened(source, run), run.options)
                                .renaming_for(labels, spell_numbers || !labels.is_text());
  return spell_numbers ? for_spellings(renaming, labels) : renaming;
}

}  // namespace clustcmp

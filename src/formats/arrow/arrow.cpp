#include "formats/arrow/arrow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "columns/arrow_decoder.hpp"
#include "columns/coded_column.hpp"
#include "columns/excerpt.hpp"
#include "columns/flat_columns.hpp"
#include "columns/stacked_column.hpp"
#include "formats/arrow/file_facts.hpp"
#include "formats/arrow/parquet_writer.hpp"
#include "formats/files/partitions.hpp"
#include "formats/names.hpp"
#include "formats/saved_table.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

using arrow_files::FieldSummary;

/// What pandas calls an index without a name when it stores its values.
constexpr std::string_view unnamed_index = "__index_level_0__";

std::string name_of(const RangeIndex& range) { return range.name.value_or(std::string(unnamed_index)); }

/// Files are matched by the names of their columns, which are also the keys.
class ArrowStore final : public Store {
 public:
  explicit ArrowStore(const Opening& opening) : path_(opening.path), crew_{opening.ranks, opening.execution} {
    std::vector<std::filesystem::path> directories;
    for (const std::filesystem::path& path : opening.files) {
      files_.push_back(std::make_shared<ArrowFile>(path, opening.inputs));
      partitions_.push_back(partitions_of(path_, path));
      directories.push_back(path.parent_path());
    }
    crew_.ranks.on_root([&] {
      if (!opening.names_one_file()) check_all_files_live(directories);
      first_footer_ = files_.front()->footer();
    });
    footers_ = Footers::read(files_, crew_);
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (footers_.files[file].rows() > 0) filled_.push_back(file);
    }
    if (filled_.empty()) filled_.push_back(0);
    list_fields();
    const bool is_partitioned = std::ranges::any_of(filled_, [&](std::size_t file) {
      return !std::ranges::equal(partitions_[file], partitions_[filled_.front()], {}, &Partition::value,
                                 &Partition::value);
    });
    for (Field& field : fields_) field.is_partitioned = is_partitioned;
  }

  std::string description() const override { return path_; }
  bool is_table() const override { return true; }

  std::vector<Field> fields() const override {
    std::vector<Field> readable = fields_;
    std::erase_if(readable, [&](const Field& field) { return unreadable_.contains(field.key); });
    return readable;
  }

  bool is_saved_table() const override { return are_saved_columns(fields_); }

  std::optional<Field> find(const std::string& name) const override {
    if (const auto exact = std::ranges::find(fields_, name, &Field::name); exact != fields_.end())
      return *exact;
    const auto matches = [&](const Field& field) { return same_name(field.name, name); };
    if (std::ranges::count_if(fields_, matches) != 1) return std::nullopt;
    return *std::ranges::find_if(fields_, matches);
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    std::vector<std::string> names;
    for (const Field& field : fields()) names.push_back(field.name);
    if (names.empty()) return path_ + " has no column of numbers or text";
    if (name)
      return fmt::format("{} has no column '{}'; its columns are {}", path_, *name, list_choices(names));
    return fmt::format("{0} has {1} columns; give the labels as {0}:NAME, from {2}", path_, names.size(),
                       list_choices(names));
  }

  ColumnPtr column(const std::string& key, ReadAs use) const override {
    if (unreadable_.contains(key)) throw Error(unreadable_.at(key));
    // Any column may be looked at in the search for ids, but labels must not go missing with a file's column.
    if (use != ReadAs::cells && lacking_.contains(key)) throw Error(lacking_.at(key));
    if (columns_.contains(key)) return columns_.at(key);
    std::vector<ColumnPtr> parts;
    const bool are_exact = has_exact_categories(key);
    for (const std::size_t file : filled_) parts.push_back(part(file, key, are_exact));
    return columns_[key] = stacked_files(std::move(parts), path_ + ":" + key);
  }

 private:
  [[nodiscard]] const std::vector<FieldSummary>& schema_of(std::size_t file) const {
    return footers_.schemas[footers_.files[file].schema];
  }

  [[nodiscard]] std::string describe(std::size_t file, const std::string& name) const {
    return files_[file]->path().string() + ":" + name;
  }

  /// An unnamed range that starts anew in each of several files only numbers their rows.
  [[nodiscard]] bool ranges_are_ids() const {
    return filled_.size() == 1 || std::ranges::any_of(filled_, [&](std::size_t file) {
             const FileFacts& facts = footers_.files[file];
             return !facts.index_names.empty() ||
                    (facts.range && (facts.range->name || facts.range->start != 0 || facts.range->step != 1));
           });
  }

  void list_fields() {
    const bool has_ranges = ranges_are_ids();
    std::map<std::string, std::size_t> files_with;
    std::map<std::string, std::string> time_formats;
    for (const std::size_t file : filled_) {
      const FileFacts& facts = footers_.files[file];
      std::set<std::string_view> own;
      const auto add = [&](const std::string& name, std::optional<std::string> header, bool is_index) {
        if (files_with[name]++ == 0) fields_.push_back({name, name, std::move(header), is_index});
      };
      for (const FieldSummary& field : schema_of(file)) {
        if (!own.insert(field.name).second) {
          unreadable_[field.name] = fmt::format("{} has several columns named '{}'; rename them",
                                                files_[file]->path().string(), field.name);
          continue;
        }
        add(field.name, field.name, std::ranges::count(facts.index_names, field.name) > 0);
        check_type(file, field, time_formats);
      }
      for (const Partition& partition : partitions_[file]) {
        if (own.insert(partition.key).second) add(partition.key, partition.key, false);
      }
      if (has_ranges && facts.range && !own.contains(name_of(*facts.range)))
        add(name_of(*facts.range), facts.range->name, true);
    }
    for (const auto& [name, count] : files_with) {
      if (count == filled_.size()) continue;
      lacking_[name] =
          fmt::format("only {} of the {} files of {} have the column '{}'; choose them with a quoted glob",
                      count, filled_.size(), path_, name);
    }
  }

  void check_type(std::size_t file, const FieldSummary& field,
                  std::map<std::string, std::string>& time_formats) {
    if (!ArrowDecoder::of(field.format) || (field.is_categorical && is_arrow_time(field.format))) {
      unreadable_.try_emplace(
          field.name, fmt::format("{} is of the type {}, but clustcmp reads a number or a text for each row",
                                  describe(file, field.name), excerpt(field.type_name)));
    }
    // Times are read as they are stored, so one time in two units would be two labels.
    const std::string unit = field.format.substr(0, field.format.find(':'));
    if (is_arrow_time(unit) && time_formats.try_emplace(field.name, unit).first->second != unit) {
      unreadable_.try_emplace(
          field.name,
          describe(file, field.name) + " holds times in another unit than earlier files; save all in one");
    }
  }

  /// True if a categorical column may have two names, such as 1 and 01, that reading by value would merge.
  [[nodiscard]] bool has_exact_categories(const std::string& name) const {
    const auto has_text_categories = [&](const FieldSummary& field) {
      if (field.name != name || !field.is_categorical) return false;
      const std::optional<ArrowDecoder> decoder = ArrowDecoder::of(field.format);
      return decoder && is_text(decoder->type());
    };
    const auto is_in = [&](const auto& schema) { return std::ranges::any_of(schema, has_text_categories); };
    if (std::ranges::none_of(footers_.schemas, is_in)) return false;
    const auto numerals_of = [&](std::size_t place) {
      const std::size_t file = filled_[place];
      const auto field = std::ranges::find_if(schema_of(file), has_text_categories);
      if (field == schema_of(file).end()) return std::optional(std::set<std::string>());
      return numeral_categories(*files_[file], static_cast<int>(field - schema_of(file).begin()),
                                footers_.files[file].borders);
    };
    std::set<std::string> numerals;
    for (auto& more : share_out(crew_.ranks, filled_.size(), numerals_of, crew_.execution)) {
      if (!more) return true;
      numerals.merge(*more);
    }
    return type_of_names(std::vector<std::string_view>(numerals.begin(), numerals.end()), LabelType::text) ==
           LabelType::exact_text;
  }

  [[nodiscard]] ColumnPtr part(std::size_t file, const std::string& name, bool are_exact) const {
    const FileFacts& facts = footers_.files[file];
    const std::vector<FieldSummary>& schema = schema_of(file);
    const auto field = std::ranges::find(schema, name, &FieldSummary::name);
    if (const auto decoder = field != schema.end() ? ArrowDecoder::of(field->format) : std::nullopt) {
      const auto place = static_cast<int>(field - schema.begin());
      LabelType type = decoder->type();
      if (is_text(type) && (facts.is_verbatim || (field->is_categorical && are_exact)))
        type = LabelType::exact_text;
      // Categories are names, so 0.5 is a label.
      if (field->is_categorical && field->format.find_first_of("efg") == 0) type = LabelType::text;
      return arrow_file_column(files_[file], place, facts.borders, describe(file, name), type);
    }
    const auto partition = std::ranges::find(partitions_[file], name, &Partition::key);
    if (partition != partitions_[file].end())
      return constant_column(describe(file, name), facts.rows(), partition->value);
    if (facts.range && name_of(*facts.range) == name)
      return line_numbers(describe(file, name), facts.rows(), facts.range->start, facts.range->step);
    return constant_column(describe(file, name), facts.rows(), std::nullopt);
  }

  std::string path_;
  Crew crew_;
  std::vector<std::shared_ptr<const ArrowFile>> files_;
  std::vector<std::vector<Partition>> partitions_;
  std::shared_ptr<const arrow_files::TableFile> first_footer_;  // which planning needs again and again
  Footers footers_;
  std::vector<std::size_t> filled_;  // the files with rows, or else the first
  std::vector<Field> fields_;
  std::map<std::string, std::string> unreadable_;  // the message, by key
  std::map<std::string, std::string> lacking_;
  mutable std::map<std::string, ColumnPtr> columns_;
};

}  // namespace

Format arrow_format() {
  return {
      .name = "arrow",
      .recognises = [](const InputFile&, std::string_view head) { return arrow_container(head).has_value(); },
      .open = [](const Opening& opening) -> StorePtr { return std::make_shared<ArrowStore>(opening); },
      .has_partitions = true,
      .table_extensions = {".parquet"},
      .save_table = save_parquet_table,
      .write_sheet = write_parquet_sheet};
}

}  // namespace clustcmp

#include "formats/tree/tree_store.hpp"

#include <map>

#include "columns/stacked_column.hpp"
#include "formats/tree/label_tree.hpp"
#include "formats/tree/sliced_store.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Field, key, name, header, is_index, is_slice, is_sorted_by_label, is_partitioned, axes)

namespace {

/// Rank 0 answers for the first file.
class TreeStore final : public Store {
 public:
  TreeStore(const Opening& opening, OpenTree open, CheckMarks check)
      : path_(opening.path),
        by_file_(opening.options.by_file),
        shards_{opening.files, opening.ranks, std::move(check)},
        open_(std::move(open)) {
    std::shared_ptr<const LabelTree> first;
    std::vector<std::string> keys;
    std::tie(is_saved_table_, found_, keys) = from_root(shards_.ranks, [&] {
      first = std::make_shared<const LabelTree>(open_first());
      for (const std::optional<std::string>& name : opening.names) {
        if (name) found_[*name] = first->find(*name);
        if (!name && first->fields().size() == 1) keys.emplace_back();
        if (const auto field = name ? found_[*name] : std::nullopt) keys.push_back(field->key);
      }
      return std::tuple(first->is_saved_table(), found_, keys);
    });
    if (is_saved_table_) keys.emplace_back("/count");
    open_columns(first, keys);
  }

  std::string description() const override { return shards_.files.front().string(); }
  bool is_table() const override { return false; }
  bool is_saved_table() const override { return is_saved_table_; }
  std::vector<Field> fields() const override {
    return from_root(shards_.ranks, [&] { return open_first().fields(); });
  }
  std::vector<Field> beside(const Field& field) const override {
    return from_root(shards_.ranks, [&] { return open_first().beside(field.key); });
  }

  std::optional<Field> find(const std::string& name) const override {
    if (!found_.contains(name))
      found_[name] = from_root(shards_.ranks, [&] { return open_first().find(name); });
    return found_[name];
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    return from_root(shards_.ranks, [&] { return open_first().choice_message(name); });
  }

  ColumnPtr column(const std::string& key, ReadAs /*use*/) const override {
    if (columns_.contains(key)) return columns_.at(key);
    std::shared_ptr<const LabelTree> first;
    shards_.ranks.on_root([&] { first = std::make_shared<const LabelTree>(open_first()); });
    open_columns(first, {key});
    return columns_.at(key);
  }

 private:
  [[nodiscard]] LabelTree open_first() const { return {open_(shards_.files.front()), description()}; }

  /// Only rank 0 has the `first` file, and only during this call.
  void open_columns(const std::shared_ptr<const LabelTree>& first, std::vector<std::string> keys) const {
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    auto parts = shards_.parts([keys, path = path_, is_saved = is_saved_table_, open = open_,
                                first_file = shards_.files.front(),
                                weak_first = std::weak_ptr(first)](const std::filesystem::path& file) {
      std::shared_ptr<const LabelTree> tree = file == first_file ? weak_first.lock() : nullptr;
      if (!tree) tree = std::make_shared<const LabelTree>(open(file), file.string());
      if (tree->is_saved_table() != is_saved)
        throw Error(path + " mixes saved tables with files of labels; keep them in different places");
      std::vector<ColumnPtr> columns(keys.size());
      std::ranges::transform(keys, columns.begin(),
                             [&](const std::string& key) { return tree->column(key); });
      return OpenedShard{std::move(columns), tree->mark()};
    });
    const std::vector<std::string> descriptions = from_root(shards_.ranks, [&] {
      std::vector<std::string> texts;
      for (const std::string& key : keys) {
        const std::optional<Field> field = key.empty() ? std::nullopt : first->find(key);
        texts.push_back(field ? path_ + ":" + field->name : path_);
      }
      return texts;
    });
    for (std::size_t place = 0; place < keys.size(); ++place)
      columns_[keys[place]] = stacked_files(std::move(parts[place]), descriptions[place], by_file_);
  }

  std::string path_;
  bool by_file_;
  Shards shards_;
  OpenTree open_;
  bool is_saved_table_ = false;
  mutable std::map<std::string, std::optional<Field>> found_;
  mutable std::map<std::string, ColumnPtr> columns_;
};

class ArrayStore final : public Store {
 public:
  explicit ArrayStore(ColumnPtr array, std::vector<std::string> axes = {}) : array_(std::move(array)) {
    field_.axes = std::move(axes);
  }

  std::string description() const override { return array_->description(); }
  bool is_table() const override { return false; }
  std::vector<Field> fields() const override { return {field_}; }
  std::optional<Field> find(const std::string& /*name*/) const override { return std::nullopt; }
  ColumnPtr column(const std::string& /*key*/, ReadAs /*use*/) const override { return array_; }

  std::string choice_message(const std::optional<std::string>& name) const override {
    return description() + " is one array, with nothing in it named " + name.value_or("") +
           "; give one for each side, with no name";
  }

 private:
  ColumnPtr array_;
  Field field_;
};

}  // namespace

StorePtr tree_store(const Opening& opening, OpenTree open, CheckMarks check) {
  return with_slices(std::make_shared<TreeStore>(opening, std::move(open), std::move(check)));
}

StorePtr array_store(ColumnPtr array) { return std::make_shared<ArrayStore>(std::move(array)); }

StorePtr array_store(const Opening& opening,
                     const std::function<OpenedShard(const std::filesystem::path&)>& open, CheckMarks check,
                     std::vector<std::string> axes) {
  std::vector<ColumnPtr> parts = Shards{opening.files, opening.ranks, std::move(check)}.parts(open).front();
  return with_slices(std::make_shared<ArrayStore>(
      stacked_files(std::move(parts), opening.path, opening.options.by_file), std::move(axes)));
}

}  // namespace clustcmp

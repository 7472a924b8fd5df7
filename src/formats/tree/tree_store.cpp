#include "formats/tree/tree_store.hpp"

#include <map>

#include "columns/stacked_column.hpp"
#include "formats/tree/label_tree.hpp"
#include "formats/tree/sliced_store.hpp"

namespace clustcmp {
namespace {

class TreeStore final : public Store {
 public:
  TreeStore(const Opening& opening, OpenTree open)
      : path_(opening.path), files_(opening.files), open_(std::move(open)) {
    const LabelTree first = open_file(files_.front());
    is_saved_table_ = first.is_saved_table();
    std::vector<std::string> keys;
    for (const std::optional<std::string>& name : opening.names) {
      if (name) found_[*name] = first.find(*name);
      if (!name && first.fields().size() == 1) keys.emplace_back();
      if (const auto field = name ? found_[*name] : std::nullopt) keys.push_back(field->key);
    }
    if (is_saved_table_) keys.emplace_back("/count");
    open_columns(first, keys);
  }

  std::string description() const override { return files_.front().string(); }
  bool is_table() const override { return false; }
  bool is_saved_table() const override { return is_saved_table_; }
  std::vector<Field> fields() const override { return first().fields(); }
  std::vector<Field> beside(const Field& field) const override { return first().beside(field.key); }

  std::optional<Field> find(const std::string& name) const override {
    const auto known = found_.find(name);
    return known != found_.end() ? known->second : first().find(name);
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    return first().choice_message(name);
  }

  ColumnPtr column(const std::string& key, ReadAs /*use*/) const override {
    if (!columns_.contains(key)) open_columns(first(), {key});
    return columns_.at(key);
  }

 private:
  [[nodiscard]] LabelTree open_file(const std::filesystem::path& file) const {
    return {open_(file), file.string()};
  }
  [[nodiscard]] LabelTree first() const { return open_file(files_.front()); }

  void open_columns(const LabelTree& first, const std::vector<std::string>& keys) const {
    std::map<std::string, std::vector<ColumnPtr>> parts;
    for (const std::string& key : keys) parts.try_emplace(key);
    const auto add_parts = [&](const LabelTree& tree) {
      if (tree.is_saved_table() != is_saved_table_)
        throw Error(path_ + " mixes saved tables with files of labels; keep them in different places");
      for (auto& [key, list] : parts) list.push_back(tree.column(key));
    };
    add_parts(first);
    for (const std::filesystem::path& file : std::span(files_).subspan(1)) add_parts(open_file(file));
    for (auto& [key, list] : parts) {
      const std::optional<Field> field = key.empty() ? std::nullopt : first.find(key);
      columns_[key] = stacked_files(std::move(list), field ? path_ + ":" + field->name : path_);
    }
  }

  std::string path_;
  std::vector<std::filesystem::path> files_;
  OpenTree open_;
  bool is_saved_table_ = false;
  std::map<std::string, std::optional<Field>> found_;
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

StorePtr tree_store(const Opening& opening, OpenTree open) {
  return with_slices(std::make_shared<TreeStore>(opening, std::move(open)));
}

StorePtr array_store(ColumnPtr array) { return std::make_shared<ArrayStore>(std::move(array)); }

StorePtr array_store(const Opening& opening,
                     const std::function<ColumnPtr(const std::filesystem::path&)>& open,
                     std::vector<std::string> axes) {
  std::vector<ColumnPtr> parts(opening.files.size());
  std::ranges::transform(opening.files, parts.begin(), open);
  return with_slices(
      std::make_shared<ArrayStore>(stacked_files(std::move(parts), opening.path), std::move(axes)));
}

}  // namespace clustcmp

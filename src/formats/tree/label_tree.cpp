#include "formats/tree/label_tree.hpp"

#include <algorithm>

#include "columns/coded_column.hpp"
#include "columns/excerpt.hpp"
#include "formats/names.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view anndata_group = "/obs";
constexpr std::string_view anndata_matrices = "/obsm/";
constexpr std::string_view loom_group = "/col_attrs";

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }
std::string leaf_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

LabelTree::LabelTree(std::unique_ptr<const Tree> tree, std::string file)
    : tree_(std::move(tree)), file_(std::move(file)) {
  if (has("/obs") && (has("/var") || tree_->text_attribute("/obs", "_index"))) item_group_ = anndata_group;
  if (has("/col_attrs") && has("/matrix")) item_group_ = loom_group;
}

bool LabelTree::holds_labels(const std::string& path) const {
  const Kind kind = tree_->kind(path);
  if (kind != Kind::group) return kind == Kind::array || kind == Kind::scalar;
  return (has(path + "/codes") && has(path + "/categories")) ||
         (has(path + "/values") && has(path + "/mask"));
}

std::vector<std::string> LabelTree::names() const {
  std::vector<std::string> names = tree_->children(item_group_, true);
  const std::optional<std::string> index = index_path();
  std::erase_if(names, [&](const std::string& name) {
    const std::string path = item_group_ + "/" + name;
    if (item_group_.empty()) return tree_->kind(path) != Kind::array;
    return path == index || name.starts_with("__categories/") || !holds_labels(path) ||
           holds_labels(parent_of(path));
  });
  std::ranges::sort(names, naturally_before);
  return names;
}

Field LabelTree::field_at(const std::string& path) const {
  const bool is_short = path.starts_with(item_group_ + "/");
  return {path, path.substr(is_short ? item_group_.size() + 1 : 0), leaf_of(path)};
}

std::vector<Field> LabelTree::fields() const {
  if (root_is_array()) return {Field()};
  std::vector<Field> fields;
  for (const std::string& name : names()) fields.push_back(field_at(item_group_ + "/" + name));
  if (fields.size() == 1) fields.front().key.clear();
  return fields;
}

std::optional<Field> LabelTree::find(const std::string& name) const {
  const bool is_path = name.starts_with('/');
  for (const std::string& path : {is_path ? name : item_group_ + "/" + name, is_path ? name : "/" + name}) {
    if (holds_labels(path)) return field_at(path);
  }
  return std::nullopt;
}

std::string LabelTree::path_of(const std::string& key) const {
  if (!key.empty() && holds_labels(key)) return key;
  if (!key.empty()) throw Error(choice_message(field_at(key).name));
  if (root_is_array()) return "";
  const std::vector<std::string> choices = names();
  if (choices.size() != 1) throw Error(choice_message(std::nullopt));
  return item_group_ + "/" + choices.front();
}

std::string LabelTree::choice_message(const std::optional<std::string>& name) const {
  if (name) tree_->check_link((name->starts_with('/') ? "" : "/") + *name);
  const std::vector<std::string> choices = names();
  const std::string what = item_group_.empty() ? "dataset" : "column";
  if (choices.empty()) return file_ + " has no " + what + " of labels";
  return file_ + (name ? " has no " + what + " " + *name : " has several " + what + "s") +
         "; choose one as " + file_ + ":NAME, from " + list_choices(choices);
}

std::optional<std::string> LabelTree::index_path() const {
  if (item_group_.empty()) return std::nullopt;
  // The oldest AnnData files have no attribute to name the index.
  const std::vector<std::string> names =
      item_group_ == loom_group ? std::vector<std::string>{"CellID", "obs_names"}
                                : std::vector{tree_->text_attribute(item_group_, "_index").value_or("index")};
  for (const std::string& name : names) {
    if (holds_labels(item_group_ + "/" + name)) return item_group_ + "/" + name;
  }
  return std::nullopt;
}

std::vector<Field> LabelTree::beside(const std::string& key) const {
  const std::string path = path_of(key);
  const bool is_of_items = path.starts_with(item_group_ + "/") || path.starts_with(anndata_matrices);
  const std::optional<std::string> index = is_of_items ? index_path() : std::nullopt;
  std::vector<Field> fields;
  if (index) fields.emplace_back(field_at(*index)).is_index = true;
  const std::string group = index ? item_group_ : parent_of(path);
  for (const std::string& name : tree_->children(group, false)) {
    const std::string sibling = group + "/" + name;
    if (sibling != path && sibling != index) fields.push_back(field_at(sibling));
  }
  return fields;
}

bool LabelTree::is_saved_table() const {
  if (!has("/count")) return false;
  const std::vector<std::string> names = tree_->children("", false);
  return std::ranges::is_permutation(names, saved_columns) &&
         std::ranges::all_of(names, [&](const std::string& name) { return holds_labels("/" + name); });
}

/// Where AnnData 0.7, or an earlier version, keeps the categories of the codes at `path`.
std::optional<std::string> LabelTree::old_categories(const std::string& path) const {
  if (item_group_ != anndata_group) return std::nullopt;
  const std::string frame = parent_of(path);
  const std::string categories = tree_->kind(frame) == Kind::record
                                     ? "/uns/" + leaf_of(path) + "_categories"
                                     : frame + "/__categories/" + leaf_of(path);
  return has(categories) ? std::optional(categories) : std::nullopt;
}

ColumnPtr LabelTree::column_at(const std::string& path, const std::string& description) const {
  if (const auto categories = old_categories(path))
    return coded_column(tree_->array(path, description), *part(*categories));
  if (tree_->kind(path) != Kind::group) return tree_->array(path, description);
  if (has(path + "/mask"))
    return masked_column(tree_->array(path + "/values", description), part(path + "/mask"));
  return coded_column(tree_->array(path + "/codes", description), *part(path + "/categories"));
}

ColumnPtr LabelTree::part(const std::string& path) const {
  return column_at(path, path.empty() ? file_ : file_ + ":" + field_at(path).name);
}

ColumnPtr LabelTree::column(const std::string& key) const { return part(path_of(key)); }

}  // namespace clustcmp

#include "formats/tree/label_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "columns/coded_column.hpp"
#include "columns/excerpt.hpp"
#include "formats/names.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view anndata_group = "/obs";
constexpr std::string_view loom_group = "/col_attrs";

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }
std::string leaf_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

LabelTree::LabelTree(std::unique_ptr<const Tree> tree, std::string file)
    : tree_(std::move(tree)), file_(std::move(file)) {
  if (has("/obs") && (has("/var") || is_frame("/obs"))) item_group_ = anndata_group;
  if (has("/col_attrs") && has("/matrix")) item_group_ = loom_group;
}

bool LabelTree::holds_labels(const std::string& path) const {
  const Kind kind = tree_->kind(path);
  if (kind != Kind::group) return kind == Kind::array || kind == Kind::scalar;
  const bool has_parts =
      (has(path + "/codes") && has(path + "/categories")) || (has(path + "/values") && has(path + "/mask"));
  return has_parts && !is_frame(path);
}

/// Outside a frame, `values` and `mask` may well be two arrays in their own right.
bool LabelTree::is_listed_whole(const std::string& path) const {
  return !path.empty() && tree_->kind(path) == Kind::group && holds_labels(path) &&
         (has(path + "/codes") || frame_of(path));
}

bool LabelTree::is_frame(const std::string& path) const {
  const Kind kind = tree_->kind(path);
  if (kind != Kind::group) return kind == Kind::record && item_group_ == anndata_group;
  if (!path.empty() && path == item_group_) return true;
  if (const auto known = declared_frames_.find(path); known != declared_frames_.end()) return known->second;
  return declared_frames_[path] = tree_->text_attribute(path, "_index") ||
                                  tree_->text_attribute(path, "encoding-type") == "dataframe";
}

/// The nearest frame above `path`. The matrices in obsm and varm have the rows of obs and var.
std::optional<std::string> LabelTree::frame_of(std::string path) const {
  while (!path.empty()) {
    path = parent_of(path);
    if (path.ends_with("/obsm") || path.ends_with("/varm")) {
      if (std::string frame = path.substr(0, path.size() - 1); is_frame(frame)) return frame;
    }
    if (is_frame(path)) return path;
  }
  return std::nullopt;
}

void LabelTree::check_version(const std::optional<std::string>& frame) const {
  if (!frame || !is_frame(*frame)) return;
  const std::optional<std::string> version = tree_->text_attribute(*frame, "encoding-version");
  if (!version || version == "0.1.0" || version == "0.2.0") return;
  throw Error(
      fmt::format("{}:{} is an AnnData data frame of encoding version {}, but clustcmp reads 0.1.0 and "
                  "0.2.0; save the labels and their ids as Parquet or CSV",
                  file_, *frame, excerpt(*version)));
}

std::vector<std::string> LabelTree::names() const {
  check_version(item_group_);
  std::vector<std::string> names = tree_->children(item_group_, true);
  std::erase_if(names, [&](const std::string& name) {
    const std::string path = item_group_ + "/" + name;
    if (is_listed_whole(parent_of(path))) return true;
    if (tree_->kind(path) != Kind::array && !is_listed_whole(path)) return true;
    const std::optional<std::string> frame = frame_of(path);
    return frame && (path == index_path(*frame) || path.starts_with(*frame + "/__categories/"));
  });
  std::ranges::sort(names, naturally_before);
  return names;
}

Field LabelTree::field_at(const std::string& path) const {
  const bool is_short = path.starts_with(item_group_ + "/");
  return {.key = path,
          .name = path.substr(is_short ? item_group_.size() + 1 : 0),
          .header = path.empty() ? std::nullopt : std::optional(leaf_of(path)),
          .axes = tree_->kind(path) == Kind::array ? tree_->axes(path) : std::vector<std::string>()};
}

std::vector<Field> LabelTree::fields() const {
  if (root_is_array()) return {field_at("")};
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
  if (name) {
    const std::string path = (name->starts_with('/') ? "" : "/") + *name;
    tree_->check_link(path);
    check_version(frame_of(path));
  }
  const std::vector<std::string> choices = names();
  const std::string what = item_group_.empty() ? "dataset" : "column";
  if (choices.empty()) return file_ + " has no " + what + " of labels";
  return file_ + (name ? " has no " + what + " " + *name : " has several " + what + "s") +
         "; choose one as " + file_ + ":NAME, from " + list_choices(choices);
}

/// What a frame declares, even if that is absent.
std::optional<std::string> LabelTree::index_path(const std::string& frame) const {
  if (const auto declared = tree_->text_attribute(frame, "_index")) return frame + "/" + *declared;
  // The oldest AnnData files have no attribute to name the index.
  for (const char* name :
       frame == loom_group ? std::vector{"/CellID", "/obs_names"} : std::vector{"/index"}) {
    if (holds_labels(frame + name)) return frame + name;
  }
  return std::nullopt;
}

std::vector<Field> LabelTree::beside(const std::string& key) const {
  const std::string path = path_of(key);
  const std::optional<std::string> frame = frame_of(path);
  const std::optional<std::string> index = frame ? index_path(*frame) : std::nullopt;
  if (index && !holds_labels(*index))
    throw Error(
        fmt::format("{} is damaged: it lacks {}, which it declares as its ids", file_, excerpt(*index)));
  std::vector<Field> fields;
  if (index) fields.emplace_back(field_at(*index)).is_index = true;
  const std::string group = frame && index ? *frame : parent_of(path);
  for (const std::string& name : tree_->children(group, false)) {
    const std::string sibling = fmt::format("{}/{}", group, name);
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
  const std::string frame = parent_of(path);
  if (!is_frame(frame)) return std::nullopt;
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

ColumnPtr LabelTree::column(const std::string& key) const {
  const std::string path = path_of(key);
  check_version(frame_of(path));
  return part(path);
}

}  // namespace clustcmp

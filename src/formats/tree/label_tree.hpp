#pragma once

#include <map>

#include "formats/store.hpp"
#include "formats/tree/tree.hpp"

namespace clustcmp {

/// One tree as named columns of labels, by the conventions of AnnData and loom. A field's key is its path,
/// or empty for a tree's only column. The methods are those of Store.
class LabelTree {
 public:
  LabelTree(std::unique_ptr<const Tree> tree, std::string file);

  /// In natural order, without the ids.
  [[nodiscard]] std::vector<Field> fields() const;
  [[nodiscard]] std::optional<Field> find(const std::string& name) const;
  [[nodiscard]] std::vector<Field> beside(const std::string& key) const;
  [[nodiscard]] ColumnPtr column(const std::string& key) const;
  [[nodiscard]] std::string choice_message(const std::optional<std::string>& name) const;
  [[nodiscard]] bool is_saved_table() const;
  [[nodiscard]] std::string mark() const { return tree_->mark(); }

 private:
  using Kind = Tree::Kind;

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::string path_of(const std::string& key) const;
  [[nodiscard]] Field field_at(const std::string& path) const;
  [[nodiscard]] bool has(const std::string& path) const { return tree_->kind(path) != Kind::absent; }
  /// The root may stand for an array and still have others below it, as an image has its labels.
  [[nodiscard]] bool root_is_array() const { return tree_->kind("") == Kind::array; }
  [[nodiscard]] bool holds_labels(const std::string& path) const;
  [[nodiscard]] bool is_listed_whole(const std::string& path) const;
  /// A frame has a column per name, and ids for its rows.
  [[nodiscard]] bool is_frame(const std::string& path) const;
  [[nodiscard]] std::optional<std::string> frame_of(std::string path) const;
  void check_version(const std::optional<std::string>& frame) const;
  [[nodiscard]] std::optional<std::string> index_path(const std::string& frame) const;
  [[nodiscard]] std::optional<std::string> old_categories(const std::string& path) const;
  [[nodiscard]] ColumnPtr column_at(const std::string& path, const std::string& description) const;
  [[nodiscard]] ColumnPtr part(const std::string& path) const;

  std::unique_ptr<const Tree> tree_;
  std::string file_;
  std::string item_group_;  // where AnnData or loom keeps a column per name; empty in other files
  mutable std::map<std::string, bool> declared_frames_;  // of the groups that were asked about
};

}  // namespace clustcmp

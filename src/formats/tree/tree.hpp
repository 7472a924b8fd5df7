#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// A file of arrays in nested groups: all that such a format has to provide. A path is empty for the root,
/// and else starts with a slash.
class Tree {
 public:
  enum class Kind {
    absent,
    group,
    array,
    scalar,  // an array of no dimension, which is never offered as a choice
    record,  // an array of named fields, which are its children
  };

  virtual ~Tree() = default;

  [[nodiscard]] virtual Kind kind(const std::string& path) const = 0;
  /// The names in a group or record. With `nested`, the relative paths of all below it.
  [[nodiscard]] virtual std::vector<std::string> children(const std::string& path, bool nested) const = 0;
  /// Throws Error if `path` is a link that leads nowhere, which `kind` calls absent.
  virtual void check_link(const std::string& /*path*/) const {}
  [[nodiscard]] virtual std::optional<std::string> text_attribute(const std::string& /*path*/,
                                                                  const std::string& /*name*/) const {
    return std::nullopt;
  }
  /// The names of an array's dimensions in C order, if it has any.
  [[nodiscard]] virtual std::vector<std::string> axes(const std::string& /*path*/) const { return {}; }
  [[nodiscard]] virtual ColumnPtr array(const std::string& path, const std::string& description) const = 0;
  /// For the format's CheckMarks, once the arrays have been asked for.
  [[nodiscard]] virtual std::string mark() const { return {}; }
};

}  // namespace clustcmp

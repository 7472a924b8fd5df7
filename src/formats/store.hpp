#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// One of a store's columns.
struct Field {
  std::string key;                    // what the store knows it by
  std::string name;                   // what a user would type
  std::optional<std::string> header;  // what the file calls it, if anything
  bool is_index = false;              // the format's own ids
  bool is_slice = false;              // the user chose this part of an array
  bool is_sorted_by_label = false;    // so the order of the items says nothing of which is which
  bool is_partitioned = false;        // its table's rows were dealt out by their values, with the same effect
  std::vector<std::string> axes = {};  // the names of the whole array's dimensions, if the file has them
};

/// What a column is read for. Only a format without types, in which all is text, needs to know.
enum class ReadAs { cells, labels, counts, reals };

/// The first line of one of a table's files, in a format that does not say whether that is a header.
struct FirstLine {
  std::string file;
  std::vector<std::string> cells;
  std::optional<std::uint64_t> row;  // unless it is left out as the header
};

class Store;
using StorePtr = std::shared_ptr<const Store>;

/// Named columns, from one file or from several end to end. It is for one thread, and its columns for any.
/// All ranks make the same calls, as one may read for all. Only text can be asked by one rank alone for its
/// fields, columns and first lines.
class Store {
 public:
  virtual ~Store() = default;

  /// The file, for messages.
  [[nodiscard]] virtual std::string description() const = 0;
  /// True if the columns are those of one table, so that any of them may hold labels or ids. Other stores
  /// hold arrays that need not have anything to do with each other.
  [[nodiscard]] virtual bool is_table() const = 0;
  /// The columns to choose from.
  [[nodiscard]] virtual std::vector<Field> fields() const = 0;
  [[nodiscard]] virtual std::optional<Field> find(const std::string& name) const = 0;
  /// The columns that may describe the same items as `field`, with the format's own ids.
  [[nodiscard]] virtual std::vector<Field> beside(const Field& /*field*/) const { return fields(); }
  [[nodiscard]] virtual ColumnPtr column(const std::string& key, ReadAs use) const = 0;
  /// Says that there is no such `name`, or that one is needed, and lists the choices.
  [[nodiscard]] virtual std::string choice_message(const std::optional<std::string>& name) const = 0;
  /// True if it holds just `reference`, `candidate` and `count`, beside any index.
  [[nodiscard]] virtual bool is_saved_table() const;

  // The rest is for formats without types.

  /// One for each file, in order.
  [[nodiscard]] virtual std::vector<FirstLine> first_lines() const { return {}; }
  /// True if it is still open whether the first line is a header. Until then it is read as one.
  [[nodiscard]] virtual bool may_lack_header() const { return false; }
  /// The same store with that question settled.
  [[nodiscard]] virtual StorePtr with_header(bool /*is_header*/) const { return nullptr; }
  /// True if a word such as NA in this column could be a label or a missing one.
  [[nodiscard]] virtual bool has_bare_words(const std::string& /*key*/) const { return false; }
};

}  // namespace clustcmp

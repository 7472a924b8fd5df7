#pragma once

#include "clustcmp/core/labels/renaming.hpp"
#include "columns/absent_chunks.hpp"
#include "columns/key_reader.hpp"
#include "engine/row_map.hpp"

namespace clustcmp {

/// A column as keys, in the order of the items that are walked. If a join gave it another order, it is held
/// in memory, and an item that it lacks has a missing label.
class KeyedColumn {
 public:
  /// One thread's way in. Its boxes are flat if the column is held.
  using Reader = std::function<LabelRun(const Box&)>;

  /// It gives a label the same key as its `twin` does, if it has one.
  KeyedColumn(ColumnPtr column, RowMap rows, const Execution& execution, const KeyedColumn* twin = nullptr);

  /// From now on its keys are those of the labels' new names, in a new coder.
  void rename(const Renaming& renaming);

  [[nodiscard]] const Column& column() const { return *column_; }
  [[nodiscard]] LabelCoder& coder() { return *coder_; }
  [[nodiscard]] const LabelCoder& coder() const { return *coder_; }
  [[nodiscard]] const RowMap& rows() const { return rows_; }
  [[nodiscard]] Reader reader() { return reader(*coder_); }
  /// Its keys are those of `encoder`.
  [[nodiscard]] Reader reader(LabelEncoder& encoder);
  /// Those that this rank has come to.
  [[nodiscard]] const AbsentChunks& absent_chunks() const { return absent_; }

 private:
  [[nodiscard]] Reader stored_reader(LabelEncoder& encoder);
  [[nodiscard]] Reader held_reader() const;

  ColumnPtr column_;
  RowMap rows_;
  std::shared_ptr<LabelCoder> coder_;
  std::shared_ptr<LabelCoder> stored_coder_;  // the same, unless it renames
  std::optional<KeyRenamer> renamer_;
  AbsentChunks absent_;
  Buffer<Key> keys_;
  std::vector<bool> missing_;  // empty if no label is
};

/// Reads how many items each entry stands for, on one thread.
class CountReader {
 public:
  /// Throws Error unless the column holds numbers.
  explicit CountReader(KeyedColumn& counts);

  /// An entry that is left out anyway, as the ascending `dropped` are, may lack its count. That is then 0.
  [[nodiscard]] std::span<const Count> read(const Box& box, std::span<const std::uint32_t> dropped);

 private:
  const KeyedColumn& column_;
  KeyedColumn::Reader read_;
  Buffer<Count> counts_;
};

}  // namespace clustcmp

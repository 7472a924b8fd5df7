#pragma once

#include <arrow/c/abi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/sheet.hpp"

// All that passes between the program and module/, the one part that links Arrow's libraries. Loading those
// takes longer than a small run, so the module is loaded when a file needs it. Its failures throw
// std::exception with a reason that does not name the file.

namespace clustcmp::arrow_files {

inline constexpr const char* module_name = "libclustcmp_arrow.so";  // on our run path
/// In the metadata of a saved table whose text must be read as it stands.
inline constexpr std::string_view verbatim_key = "clustcmp.verbatim";

struct FieldSummary {
  std::string name;
  std::string type_name;  // for messages
  std::string format;     // of its values, as in Arrow's C data interface
  bool is_categorical = false;

  bool operator==(const FieldSummary&) const = default;
};

struct TableSummary {
  std::vector<FieldSummary> fields;
  std::string pandas;  // the JSON that pandas leaves in a schema, or empty
  bool is_verbatim = false;
  std::vector<std::uint64_t> borders{0};  // the rows at which reading starts cheaply, and then their number
};

/// One thread's way into a column. It keeps the file open.
class ArrayReader {
 public:
  virtual ~ArrayReader() = default;
  /// Exports between 1 and `most` rows from `first` on, whose buffers last until the next call. They may be
  /// of another type than the field's, with the same values. Returns true if they have a dictionary that no
  /// earlier call gave.
  virtual bool read(std::int64_t first, std::int64_t most, ArrowSchema& schema, ArrowArray& array) = 0;
};

/// A file's footer. Threads may share it, and it must outlive its readers.
class TableFile {
 public:
  virtual ~TableFile() = default;
  [[nodiscard]] virtual TableSummary summary() const = 0;
  [[nodiscard]] virtual std::unique_ptr<ArrayReader> reader(int field) const = 0;
};

enum class Container { parquet, ipc_file, ipc_stream };

/// Opens the file, and hands over the descriptor.
using OpenDescriptor = std::function<int()>;

// The module's two symbols.
extern "C" [[gnu::visibility("default")]] void clustcmp_open_table(Container container, OpenDescriptor open,
                                                                   std::shared_ptr<const TableFile>& table);
extern "C" [[gnu::visibility("default")]] void clustcmp_write_parquet(const std::string& path,
                                                                      const Sheet& sheet, bool is_verbatim);

}  // namespace clustcmp::arrow_files

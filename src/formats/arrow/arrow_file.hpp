#pragma once

#include "columns/column.hpp"
#include "formats/arrow/library.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

/// Nothing unless a file's first bytes are those of Parquet or Arrow IPC.
[[nodiscard]] std::optional<arrow_files::Container> arrow_container(std::string_view head);

/// One file, whose footer is in memory only while something holds it. Threads may share it. Failures throw
/// Error.
class ArrowFile {
 public:
  ArrowFile(std::filesystem::path path, InputFiles& inputs) : path_(std::move(path)), inputs_(inputs) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::shared_ptr<const arrow_files::TableFile> footer() const;

  /// Runs a call into the module, and names the file if it fails.
  template <class Call>
  auto attempt(Call call) const {
    try {
      return call();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& failure) {
      fail(failure.what());
    }
  }

 private:
  [[noreturn]] void fail(std::string reason) const;

  std::filesystem::path path_;
  InputFiles& inputs_;
  mutable std::mutex mutex_;
  mutable std::weak_ptr<const arrow_files::TableFile> footer_;
};

/// A field of a file. `borders` is that of its summary.
[[nodiscard]] ColumnPtr arrow_file_column(std::shared_ptr<const ArrowFile> file, int field,
                                          std::vector<std::uint64_t> borders, std::string description,
                                          LabelType type);

/// The names that are whole numbers in any dictionary of a categorical field. Nothing if some rows have no
/// dictionary.
[[nodiscard]] std::optional<std::set<std::string>> numeral_categories(const ArrowFile& file, int field,
                                                                      std::span<const std::uint64_t> borders);

}  // namespace clustcmp

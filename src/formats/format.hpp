#pragma once

#include <algorithm>
#include <filesystem>

#include "clustcmp/core/base/wording.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/table/table.hpp"
#include "formats/files/input_files.hpp"
#include "formats/sheet.hpp"
#include "formats/store.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// The options that formats follow.
struct ReadOptions {
  std::optional<bool> header;
  MissingWords missing;
  bool allow_unwritten = false;
  bool by_file = false;
  Wording wording;
};

/// The files of one or more sources. All that it refers to outlives the store and its columns.
struct Opening {
  std::string path;                          // as typed
  std::vector<std::filesystem::path> files;  // at least one
  /// The NAME of each source, so that a format can open those columns together or find their header.
  std::vector<std::optional<std::string>> names;
  std::vector<std::string> id_names;
  const ReadOptions& options;
  InputFiles& inputs;  // every file that is read must go through this
  const Ranks& ranks;
  const Execution& execution;
  std::string lists_option = {};  // the option that says that each line is a cluster; empty if it cannot be
  bool are_lists = false;         // it was given

  /// False for a directory or glob, even if it gives just one file.
  [[nodiscard]] bool names_one_file() const { return files.front() == path; }
  [[nodiscard]] bool names_a_column() const {
    return std::ranges::any_of(names, [](const auto& name) { return name.has_value(); });
  }
};

/// How much of a file tells its format.
inline constexpr std::size_t head_bytes = 512;

struct Format {
  std::string_view name;
  /// `head` is the file's first bytes. It is null for text, and for a format of directories.
  bool (*recognises)(const InputFile& file, std::string_view head);
  /// Collective. No rank opens or unpacks more than its share of the files, and all get the same store.
  StorePtr (*open)(const Opening&);
  /// For a format whose stores are directories, each of which then counts as one file.
  bool (*recognises_directory)(const std::filesystem::path&) = nullptr;
  /// If set, a directory's files include those in its `key=value` subdirectories.
  bool has_partitions = false;
  /// The extensions under which it saves a table, whose clusters come with labels that ascend.
  std::vector<std::string_view> table_extensions = {};
  void (*save_table)(const std::filesystem::path&, const Table&, const Labels& reference,
                     const Labels& candidate) = nullptr;
  /// Under the first of those extensions.
  void (*write_sheet)(const std::filesystem::path&, const Sheet&) = nullptr;
};

/// A label such as PAR1 may well begin a text file, so magic letters count only in what cannot be text.
[[nodiscard]] bool is_binary(std::string_view head);

/// Every format, in the order in which they are tried.
[[nodiscard]] std::span<const Format> all_formats();

/// Tells a file's format from its first bytes, and leaves a pipe untouched. Throws Error, with the way out,
/// for a format that we do not read.
[[nodiscard]] const Format& format_of(const std::filesystem::path& path, InputFiles& inputs);

/// Null for a directory that only holds files.
[[nodiscard]] const Format* format_of_directory(const std::filesystem::path& directory);

}  // namespace clustcmp

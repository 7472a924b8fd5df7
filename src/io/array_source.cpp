#include "io/array_source.hpp"

#include "io/array/array_column.hpp"
#include "io/array/joined_column.hpp"
#include "io/array/npy.hpp"
#include "io/generated_format.hpp"
#include "io/hdf5/label_file.hpp"

namespace clustcmp {
namespace {

using hdf5::LabelFile;

/// False for a directory or glob, even if it gives just one file.
bool names_one_file(const Source& source) {
  const std::string& file = source.files.front().native();
  return source.argument == file || source.argument.starts_with(file + ":");
}

void for_each_hdf5_file(const Source& source, const std::function<void(const LabelFile&)>& visit) {
  std::vector<std::optional<Shard>> shards;
  for (const std::filesystem::path& path : source.files) {
    const LabelFile file(path);
    shards.push_back(read_shard(file.id(), path));
    visit(file);
  }
  if (!names_one_file(source)) check_shards(source.files, shards);
}

/// Gives each of `sources` that has the files of `source` a part per file.
void add_hdf5_parts(const Source& source, const std::vector<Source>& sources,
                    std::vector<ColumnParts>& parts) {
  std::vector<std::size_t> sharing;
  for (std::size_t place = 0; place < sources.size(); ++place) {
    if (sources[place].files == source.files) sharing.push_back(place);
  }
  std::optional<bool> are_tables;
  for_each_hdf5_file(source, [&](const LabelFile& file) {
    const bool is_table = file.is_saved_table();
    if (is_table != are_tables.value_or(is_table)) {
      throw Error(source.argument +
                  " mixes saved tables with files of labels; keep them in different places");
    }
    are_tables = is_table;
    for (const std::size_t place : sharing)
      parts[place].push_back(file.column(file.choose(sources[place].name)));
  });
}

std::unique_ptr<LabelColumn> join_files(const Source& source, ColumnParts parts) {
  const bool shows_name = !source.name || source.argument.ends_with(":" + *source.name);
  Shape shape = stacked_shape(parts);
  return join_columns(std::move(parts), std::move(shape),
                      source.argument + (shows_name ? "" : ":" + *source.name));
}

}  // namespace

std::vector<std::string> array_names(const Source& source) {
  return source.format == Format::hdf5 ? LabelFile(source.files.front()).names() : std::vector<std::string>();
}

std::vector<StoredArray> open_stored_arrays(const Source& source) {
  std::vector<StoredArray> arrays;
  if (source.format == Format::hdf5) {
    for_each_hdf5_file(
        source, [&](const LabelFile& file) { arrays.push_back(file.array(file.choose(source.name))); });
    return arrays;
  }
  if (source.name) {
    throw Error(source.files.front().string() + " is one array, with nothing in it named " + *source.name +
                "; give one file for each side, with no name");
  }
  for (const std::filesystem::path& path : source.files) arrays.push_back(open_npy(path));
  return arrays;
}

std::vector<std::unique_ptr<LabelColumn>> open_arrays(const std::vector<Source>& sources) {
  std::vector<ColumnParts> parts(sources.size());
  std::vector<std::unique_ptr<LabelColumn>> columns(sources.size());
  for (std::size_t place = 0; place < sources.size(); ++place) {
    const Source& source = sources[place];
    if (source.format == Format::text) continue;
    if (source.format == Format::npy) {
      for (StoredArray& array : open_stored_arrays(source)) {
        parts[place].push_back(std::make_unique<ArrayColumn>(std::move(array)));
      }
    } else if (parts[place].empty()) {
      add_hdf5_parts(source, sources, parts);
    }
    columns[place] = join_files(source, std::move(parts[place]));
  }
  return columns;
}

std::unique_ptr<LabelColumn> open_array(const Source& source) {
  return std::move(open_arrays({source}).front());
}

std::optional<std::string> array_id_name(const Source& source) {
  return source.format == Format::hdf5 ? LabelFile(source.files.front()).id_path(source.name) : std::nullopt;
}

std::vector<std::string> array_siblings(const Source& source) {
  if (source.format != Format::hdf5) return {};
  return LabelFile(source.files.front()).siblings(source.name);
}

bool has_array(const Source& source, const std::string& name) {
  return source.format == Format::hdf5 && LabelFile(source.files.front()).find(name);
}

std::vector<std::filesystem::path> linked_files(const Source& source) {
  std::vector<std::filesystem::path> files;
  if (source.format != Format::hdf5) return files;
  for (const std::filesystem::path& path : source.files) LabelFile(path).add_data_files(source.name, files);
  return files;
}

bool is_saved_array_table(const Source& source) {
  return source.format == Format::hdf5 && LabelFile(source.files.front()).is_saved_table();
}

}  // namespace clustcmp

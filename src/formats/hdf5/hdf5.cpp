#include "formats/hdf5/hdf5.hpp"

#include <algorithm>
#include <map>

#include "columns/coded_column.hpp"
#include "columns/stacked_column.hpp"
#include "formats/hdf5/dataset_array.hpp"
#include "formats/hdf5/element_type.hpp"
#include "formats/hdf5/generated_format.hpp"
#include "formats/hdf5/table_writer.hpp"
#include "formats/hdf5/virtual_dataset.hpp"
#include "formats/tree/tree_store.hpp"
#include "ranks/pack.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Shard, run, number, count)

namespace hdf5 {
namespace {

/// A virtual dataset that is just its sources end to end is read as fast as they are.
ColumnPtr stacked_sources(const Dataset& dataset) {
  const VirtualSources sources(dataset);
  if (!sources.are_stacked()) return nullptr;
  std::vector<ColumnPtr> parts;
  for (std::size_t source = 0; source < sources.size(); ++source)
    parts.push_back(array_column(dataset_array(sources.open(source))));
  return stacked_column(std::move(parts), dataset.shape, dataset.description);
}

/// Holds the Lock while it lives.
class FileTree final : public Tree {
 public:
  FileTree(std::filesystem::path file, const ReadOptions& options, InputFiles& inputs)
      : file_(std::move(file)),
        options_(options),
        inputs_(inputs),
        id_(open_input(file_, inputs)),
        shard_(read_shard(id(), file_)) {
    if (integer_attribute(id(), saved_version_attribute) > saved_version)
      throw Error(file_.string() +
                  " is a table that a later version of clustcmp saved; update clustcmp to read it");
  }

  [[nodiscard]] hid_t id() const { return id_.get(); }
  std::string mark() const override { return pack(shard_); }

  Kind kind(const std::string& path) const override {
    const auto known = kinds_.find(path);
    return known != kinds_.end() ? known->second : kinds_[path] = find_kind(path);
  }

  std::vector<std::string> children(const std::string& path, bool nested) const override {
    if (kind(path) == Kind::record) return fields(path);
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    const Handle group = object(path);
    check(nested ? H5Lvisit(group.get(), H5_INDEX_NAME, H5_ITER_NATIVE, add, &names)
                 : H5Literate(group.get(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names),
          failure(path));
    for (const std::string& name : nested ? std::vector(names) : std::vector<std::string>()) {
      const std::string child = std::string(path).append("/").append(name);
      if (kind(child) != Kind::record) continue;
      for (const std::string& field : fields(child))
        names.push_back(std::string(name).append("/").append(field));
    }
    return names;
  }

  void check_link(const std::string& path) const override {
    if (H5Lexists(id(), path.c_str(), H5P_DEFAULT) > 0) std::ignore = object(path);
  }

  std::optional<std::string> text_attribute(const std::string& path, const std::string& name) const override {
    return hdf5::text_attribute(object(path).get(), name.c_str());
  }

  ColumnPtr array(const std::string& path, const std::string& description) const override {
    const std::string parent = path.substr(0, path.rfind('/'));
    const bool is_field = kind(parent) == Kind::record;
    const Dataset dataset({options_, inputs_, file_, is_field ? parent : path, description}, id());
    if (is_field) return array_column(dataset_array(dataset, path.substr(parent.size() + 1)));
    if (dataset.layout() == H5D_VIRTUAL) {
      if (ColumnPtr stacked = stacked_sources(dataset)) return stacked;
    }
    ColumnPtr column = array_column(dataset_array(dataset));
    return integer_attribute(dataset.id.get(), saved_text_attribute) == 1 ? verbatim_column(column) : column;
  }

 private:
  [[nodiscard]] std::string failure(const std::string& path) const {
    return "cannot read " + file_.string() + ":" + path;
  }

  [[nodiscard]] Handle object(const std::string& path) const {
    return {H5Oopen(id(), path.empty() ? "/" : path.c_str(), H5P_DEFAULT), failure(path)};
  }

  [[nodiscard]] std::vector<std::string> fields(const std::string& dataset) const {
    return field_names(Handle(H5Dget_type(object(dataset).get()), failure(dataset)).get());
  }

  [[nodiscard]] Kind find_kind(const std::string& path) const {
    if (path.empty()) return Kind::group;
    const std::string parent = path.substr(0, path.rfind('/'));
    if (kind(parent) == Kind::record)
      return std::ranges::count(fields(parent), path.substr(parent.size() + 1)) > 0 ? Kind::array
                                                                                    : Kind::absent;
    if (kind(parent) != Kind::group || H5Lexists(id(), path.c_str(), H5P_DEFAULT) <= 0) return Kind::absent;
    const hid_t found = H5Oopen(id(), path.c_str(), H5P_DEFAULT);
    if (found < 0) {
      // A link may lead nowhere. But a damaged object must not pass for an absent one, since codes look like
      // labels without their categories; as an array it gives its reason when it is read.
      H5L_info_t link{};
      const bool is_hard =
          H5Lget_info(id(), path.c_str(), &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD;
      return is_hard ? Kind::array : Kind::absent;
    }
    const Handle& opened = last_opened_ = Handle(found, failure(path));
    if (H5Iget_type(opened.get()) != H5I_DATASET)
      return H5Iget_type(opened.get()) == H5I_GROUP ? Kind::group : Kind::absent;
    if (H5Tget_class(Handle(H5Dget_type(opened.get()), failure(path)).get()) == H5T_COMPOUND)
      return Kind::record;
    const Handle space(H5Dget_space(opened.get()), failure(path));
    return H5Sget_simple_extent_type(space.get()) == H5S_SIMPLE ? Kind::array : Kind::scalar;
  }

  Lock lock_;
  std::filesystem::path file_;
  const ReadOptions& options_;
  InputFiles& inputs_;
  Handle id_;
  std::optional<Shard> shard_;
  mutable std::map<std::string, Kind> kinds_;
  mutable Handle last_opened_;  // so that opening it again, as `array` mostly does next, is cheap
};

/// The signature may follow a user block of 512, 1024, ... bytes, as in MATLAB's files.
bool has_signature(const InputFile& file, std::string_view head) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  if (head.starts_with(signature)) return true;
  for (std::uint64_t offset = 512; offset < file.size(); offset *= 2) {
    if (file.text_at(offset, signature.size()) == signature) return true;
  }
  return false;
}

StorePtr open_store(const Opening& opening) {
  const auto open_tree = [&options = opening.options,
                          &inputs = opening.inputs](const std::filesystem::path& path) {
    return std::make_unique<FileTree>(path, options, inputs);
  };
  if (opening.names_one_file()) return tree_store(opening, open_tree);
  return tree_store(opening, open_tree, [files = opening.files](std::span<const std::string> marks) {
    std::vector<std::optional<Shard>> shards(marks.size());
    std::ranges::transform(marks, shards.begin(), unpack_as<std::optional<Shard>>);
    check_shards(files, shards);
  });
}

}  // namespace
}  // namespace hdf5

Format hdf5_format() {
  return {.name = "HDF5",
          .recognises = hdf5::has_signature,
          .open = hdf5::open_store,
          .table_extensions = {".h5", ".hdf5"},
          .save_table = hdf5::write_table};
}

}  // namespace clustcmp

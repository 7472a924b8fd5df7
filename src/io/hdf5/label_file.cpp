#include "io/hdf5/label_file.hpp"
#include "io/excerpt.hpp"

#include <algorithm>

#include "clustcmp/io/source.hpp"
#include "io/array/array_column.hpp"
#include "io/array/joined_column.hpp"
#include "io/hdf5/anndata.hpp"
#include "io/hdf5/dataset_array.hpp"
#include "io/hdf5/element_type.hpp"
#include "io/hdf5/virtual_dataset.hpp"
#include "io/saved_format.hpp"

namespace clustcmp::hdf5 {
namespace {

constexpr std::string_view anndata_group = "/obs";
constexpr std::string_view loom_group = "/col_attrs";

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }
std::string leaf_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// Text that is never read as numbers.
class VerbatimColumn final : public ArrayColumn {
 public:
  using ArrayColumn::ArrayColumn;

  LabelType type() const override {
    return is_text(ArrayColumn::type()) ? LabelType::exact_text : ArrayColumn::type();
  }
};

std::unique_ptr<LabelColumn> stacked_sources(const Dataset& dataset) {
  const VirtualSources sources(dataset);
  if (!sources.are_stacked()) return nullptr;
  ColumnParts parts;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    parts.push_back(std::make_unique<ArrayColumn>(dataset_array(sources.open(source))));
  }
  return join_columns(std::move(parts), dataset.shape, dataset.description);
}

}  // namespace

LabelFile::LabelFile(std::filesystem::path file)
    : file_(std::move(file)), failure_("cannot read " + file_.string()), id_(open_file(file_)) {
  const auto has = [&](const char* link) { return H5Lexists(id(), link, H5P_DEFAULT) > 0; };
  if (has("obs") && has("var")) item_group_ = anndata_group;
  if (has("col_attrs") && has("matrix")) item_group_ = loom_group;
  check_saved_version(id(), file_);
}

Handle LabelFile::object(const std::string& path) const {
  return {H5Oopen(id(), path.c_str(), H5P_DEFAULT), "cannot read " + describe(path)};
}

/// Unknown if there is nothing at `path`, or just a link that leads nowhere.
H5O_type_t LabelFile::kind(const std::string& path) const {
  H5O_info_t info{};
  if (H5Oget_info_by_name2(id(), path.c_str(), &info, H5O_INFO_BASIC, H5P_DEFAULT) >= 0) return info.type;
  // A damaged object must not pass for an absent one: without their categories, codes look like labels.
  H5L_info_t link{};
  if (H5Lget_info(id(), path.c_str(), &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD) {
    std::ignore = object(path);
  }
  return H5O_TYPE_UNKNOWN;
}

std::vector<std::string> LabelFile::fields(const std::string& dataset) const {
  return field_names(Handle(H5Dget_type(object(dataset).get()), failure_).get());
}

std::vector<std::string> LabelFile::links(const std::string& group, bool nested) const {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  const Handle opened = object(group);
  check(nested ? H5Lvisit(opened.get(), H5_INDEX_NAME, H5_ITER_NATIVE, add, &names)
               : H5Literate(opened.get(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names),
        failure_);
  return names;
}

bool LabelFile::has_parts(const std::string& group, const char* first, const char* second) const {
  return kind(group + "/" + first) == H5O_TYPE_DATASET && kind(group + "/" + second) == H5O_TYPE_DATASET;
}

bool LabelFile::holds_labels(const std::string& path) const {
  const H5O_type_t found = kind(path);
  if (found == H5O_TYPE_DATASET) return fields(path).empty();
  if (found == H5O_TYPE_GROUP)
    return has_parts(path, "codes", "categories") || has_parts(path, "values", "mask");
  if (kind(parent_of(path)) != H5O_TYPE_DATASET) return false;
  const std::vector<std::string> siblings = fields(parent_of(path));
  return std::ranges::count(siblings, leaf_of(path)) > 0;
}

std::vector<std::string> LabelFile::item_names() const {
  std::vector<std::string> names =
      kind(item_group_) == H5O_TYPE_GROUP ? links(item_group_, true) : fields(item_group_);
  const std::optional<std::string> ids = id_path(std::nullopt);
  std::erase_if(names, [&](const std::string& name) {
    const std::string path = item_group_ + "/" + name;
    return path == ids || name.starts_with("__categories/") || !holds_labels(path) ||
           holds_labels(parent_of(path));
  });
  return names;
}

std::vector<std::string> LabelFile::datasets() const {
  std::vector<std::string> paths;
  for (const std::string& name : links("/", true)) {
    if (kind(name) == H5O_TYPE_DATASET) paths.push_back("/" + name);
  }
  return paths;
}

std::vector<std::string> LabelFile::dataset_names() const {
  std::vector<std::string> names;
  for (const std::string& path : datasets()) {
    const Handle space(H5Dget_space(object(path).get()), failure_);
    if (H5Sget_simple_extent_type(space.get()) != H5S_SIMPLE) continue;
    const std::vector<std::string> members = fields(path);
    if (members.empty()) names.push_back(path.substr(1));
    for (const std::string& member : members) names.push_back(path.substr(1).append("/").append(member));
  }
  return names;
}

std::vector<std::string> LabelFile::names() const {
  std::vector<std::string> names = item_group_.empty() ? dataset_names() : item_names();
  std::ranges::sort(names, naturally_before);
  return names;
}

std::optional<std::string> LabelFile::find(const std::string& name) const {
  const bool is_path = name.starts_with('/');
  for (const std::string& path : {is_path ? name : item_group_ + "/" + name, is_path ? name : "/" + name}) {
    if (holds_labels(path)) return path;
  }
  return std::nullopt;
}

std::string LabelFile::choose(const std::optional<std::string>& name) const {
  if (name) {
    if (const auto path = find(*name)) return *path;
    // A link to something that cannot be opened is worth HDF5's reason.
    if (H5Lexists(id(), name->c_str(), H5P_DEFAULT) > 0) std::ignore = object(*name);
  }
  const std::vector<std::string> choices = names();
  if (!name && choices.size() == 1) return item_group_ + "/" + choices.front();
  const std::string file = file_.string();
  const std::string what = item_group_.empty() ? "dataset" : "column";
  if (choices.empty()) throw Error(file + " has no " + what + " of labels");
  throw Error((name ? file + " has no " + what + " " + *name : file + " has several " + what + "s") +
              "; choose one as " + file + ":NAME, from " + list_choices(choices));
}

std::optional<std::string> LabelFile::id_path(const std::optional<std::string>& name) const {
  if (item_group_.empty() || (name && !choose(name).starts_with(item_group_ + "/"))) return std::nullopt;
  if (item_group_ == loom_group) return find(item_group_ + "/CellID");
  // The oldest AnnData files have no attribute to name the index.
  return find(item_group_ + "/" + text_attribute(object(item_group_).get(), "_index").value_or("index"));
}

std::vector<std::string> LabelFile::siblings(const std::optional<std::string>& name) const {
  const std::string path = choose(name);
  const std::string parent = parent_of(path);
  std::vector<std::string> paths =
      kind(parent) == H5O_TYPE_DATASET ? fields(parent) : links(parent + "/", false);
  std::erase(paths, leaf_of(path));
  for (std::string& sibling : paths) sibling.insert(0, parent + "/");
  return paths;
}

bool LabelFile::is_saved_table() const {
  if (H5Lexists(id(), "count", H5P_DEFAULT) <= 0) return false;
  std::vector<std::string> names = links("/", false);
  return std::ranges::is_permutation(names, saved_columns) &&
         std::ranges::all_of(names, [&](const std::string& name) { return kind(name) == H5O_TYPE_DATASET; });
}

void LabelFile::add_data_files(const std::optional<std::string>& name,
                               std::vector<std::filesystem::path>& files) const {
  for (const std::string& path : name&& kind(*name) == H5O_TYPE_DATASET ? std::vector{*name} : datasets()) {
    const Dataset dataset(id(), path, describe(path));
    files.push_back(dataset.file());
    if (dataset.layout() != H5D_VIRTUAL) continue;
    const VirtualSources sources(dataset);
    for (std::size_t source = 0; source < sources.size(); ++source) files.push_back(sources.file(source));
  }
}

std::string LabelFile::describe(const std::string& path) const {
  const bool is_short = path.starts_with(item_group_ + "/");
  return file_.string() + ":" + path.substr(is_short ? item_group_.size() + 1 : 0);
}

StoredArray LabelFile::array(const std::string& path) const {
  if (kind(parent_of(path)) != H5O_TYPE_DATASET) return dataset_array(Dataset(id(), path, describe(path)));
  return dataset_array(Dataset(id(), parent_of(path), describe(path)), leaf_of(path));
}

/// Where AnnData 0.7, or an earlier version, keeps the categories of the codes at `path`.
std::optional<std::string> LabelFile::old_categories(const std::string& path) const {
  if (item_group_ != anndata_group) return std::nullopt;
  const std::string frame = parent_of(path);
  const std::string categories = kind(frame) == H5O_TYPE_DATASET ? "/uns/" + leaf_of(path) + "_categories"
                                                                 : frame + "/__categories/" + leaf_of(path);
  return kind(categories) == H5O_TYPE_DATASET ? std::optional(categories) : std::nullopt;
}

std::unique_ptr<LabelColumn> LabelFile::dataset_column(const std::string& path) const {
  const Dataset dataset(id(), path, describe(path));
  if (dataset.layout() == H5D_VIRTUAL) {
    if (auto stacked = stacked_sources(dataset)) return stacked;
  }
  if (is_saved_text(dataset.id.get())) return std::make_unique<VerbatimColumn>(dataset_array(dataset));
  return std::make_unique<ArrayColumn>(dataset_array(dataset));
}

std::unique_ptr<LabelColumn> LabelFile::column(const std::string& path) const {
  const auto main_part = [&](const char* name) {
    return dataset_array(Dataset(id(), path + name, describe(path)));
  };
  if (const auto categories = old_categories(path))
    return categorical_column(array(path), array(*categories));
  const H5O_type_t found = kind(path);
  if (found == H5O_TYPE_DATASET) return dataset_column(path);
  if (found != H5O_TYPE_GROUP) return std::make_unique<ArrayColumn>(array(path));
  if (has_parts(path, "values", "mask")) return nullable_column(main_part("/values"), array(path + "/mask"));
  return categorical_column(main_part("/codes"), array(path + "/categories"));
}

}  // namespace clustcmp::hdf5

#include "formats/zarr/zarr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/tree/tree_store.hpp"
#include "formats/zarr/chunk_files.hpp"
#include "formats/zarr/node.hpp"
#include "ranks/gather.hpp"

namespace clustcmp::zarr {
namespace {

namespace fs = std::filesystem;

const Json& ome_member(const Node& node, const std::string& name) {
  const Json& attributes = node.attributes();
  return member(attributes.contains("ome") ? attributes["ome"] : attributes, name);
}

/// Part of the metadata of an OME-Zarr image; null for any other node. A group that holds several images
/// stands for none of them.
Json image_member(const Node& node, const std::string& name) {
  const Json& images = ome_member(node, "multiscales");
  return !node.is_array && images.is_array() && images.size() == 1 ? member(images[0], name) : Json();
}

/// The paths of an image's levels, largest first.
std::vector<std::string> levels_of(const Node& node) {
  std::vector<std::string> levels;
  for (const Json& level : image_member(node, "datasets")) {
    if (member(level, "path").is_string()) levels.push_back(level["path"]);
  }
  return levels;
}

/// An image that has labels below it most likely holds intensities, so it does not stand for its pixels.
bool stands_for_level(const Node& node) {
  std::error_code absent;
  return !levels_of(node).empty() &&
         (!ome_member(node, "image-label").is_null() || !fs::is_directory(node.directory / "labels", absent));
}

/// As OME-Zarr, Zarr 3, xarray or N5 declares them.
std::vector<std::string> axes_of(const Node& node) {
  const bool is_n5 = node.is_array && node.dialect == Dialect::n5;
  std::vector<std::string> names;
  for (const Json& axes :
       {image_member(node, "axes"), member(node.document, is_n5 ? "axes" : "dimension_names"),
        member(node.attributes(), "_ARRAY_DIMENSIONS")}) {
    if (!axes.is_array() || !names.empty()) continue;
    for (const Json& axis : axes) {
      const Json& name = axis.is_object() ? member(axis, "name") : axis;
      names.push_back(name.is_string() ? name.get<std::string>() : "");
    }
  }
  if (is_n5) std::ranges::reverse(names);
  return names;
}

bool stays_inside(const fs::path& path) {
  return std::ranges::none_of(path, [](const fs::path& part) { return part == "." || part == ".."; });
}

class ZarrTree final : public Tree {
 public:
  ZarrTree(fs::path root, InputFiles& inputs) : root_(std::move(root)), inputs_(inputs) {}

  Kind kind(const std::string& path) const override {
    std::error_code absent;
    if (!stays_inside(path) || !fs::is_directory(directory(path), absent)) return Kind::absent;
    const Node& found = node(path);
    if (!found.is_array) return stands_for_level(found) ? Kind::array : Kind::group;
    return member(found.document, "shape") == Json::array() ? Kind::scalar : Kind::array;
  }

  std::vector<std::string> children(const std::string& path, bool nested) const override {
    std::vector<std::string> names;
    // Only N5 and an image's labels have groups with no metadata. Elsewhere such a directory may well be full
    // of chunks.
    const bool is_bare = node(path).dialect == Dialect::n5 && node("").dialect != Dialect::n5;
    if (node(path).is_array || (is_bare && std::ranges::count(directory(path), fs::path("labels")) == 0))
      return names;
    std::vector<std::string> levels = levels_of(node(path));
    if (!levels.empty() && !stands_for_level(node(path))) levels.erase(levels.begin());
    for (const fs::directory_entry& entry : fs::directory_iterator(directory(path))) {
      const std::string name = entry.path().filename();
      if (!entry.is_directory() || std::ranges::find(levels, name) != levels.end()) continue;
      names.push_back(name);
      if (!nested || entry.is_symlink()) continue;
      for (const std::string& below : children(fmt::format("{}/{}", path, name), true))
        names.push_back(fmt::format("{}/{}", name, below));
    }
    std::ranges::sort(names);
    return names;
  }

  std::optional<std::string> text_attribute(const std::string& path, const std::string& name) const override {
    const Json& value = member(node(path).attributes(), name);
    return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
  }

  std::vector<std::string> axes(const std::string& path) const override {
    std::vector<std::string> names = axes_of(node(path));
    if (!names.empty()) return names;
    // An image and its levels may each leave it to the other.
    const std::vector<std::string> levels = levels_of(node(path));
    if (levels.empty()) {
      const fs::path above = fs::canonical(directory(path)).parent_path();
      return is_node(above) ? axes_of(read_node(above, inputs_)) : names;
    }
    return stays_inside(levels.front()) ? axes_of(node(path + "/" + levels.front())) : names;
  }

  ColumnPtr array(const std::string& path, const std::string& description) const override {
    const std::vector<std::string> levels = levels_of(node(path));
    const std::string place = levels.empty() ? path : path + "/" + levels.front();
    if (!stays_inside(place) || !node(place).is_array)
      throw Error(
          fmt::format("{} is damaged: {} is not one of its arrays", description, directory(place).string()));
    return array_column(chunked_array(layout_of(node(place), description), directory(place), inputs_));
  }

  [[nodiscard]] const Node& node(const std::string& path) const {
    if (!nodes_.contains(path)) nodes_.emplace(path, read_node(directory(path), inputs_));
    return nodes_.at(path);
  }

 private:
  [[nodiscard]] fs::path directory(const std::string& path) const {
    return path.empty() ? root_ : root_ / fs::path(path).relative_path();
  }

  fs::path root_;
  InputFiles& inputs_;
  mutable std::map<std::string, Node> nodes_;
};

/// A source may name a directory deep inside its store.
fs::path whole_store(const fs::path& directory) {
  fs::path store = fs::canonical(directory);
  while (store.has_relative_path() && is_node(store.parent_path())) store = store.parent_path();
  return store;
}

bool is_frame(const Node& node) {
  return node.attributes().contains("_index") || member(node.attributes(), "encoding-type") == "dataframe";
}

/// A part of a data frame, or of the matrices that go with one, cannot see its ids and categories.
void check_outside_frames(const fs::path& root, const fs::path& store, InputFiles& inputs) {
  const fs::path source = fs::canonical(root);
  for (fs::path group = source; source != store; group = group.parent_path()) {
    std::string frame = group;
    if (frame.ends_with("/obsm") || frame.ends_with("/varm")) frame.pop_back();
    if (is_frame(read_node(frame, inputs))) {
      const fs::path name = group == store / "obs" ? "NAME" : (group / "NAME").lexically_relative(store);
      throw Error(
          fmt::format("{} is part of an AnnData store, and lacks its ids and categories; write it as {}:{}",
                      root.string(), store.string(), name.string()));
    }
    if (group == store) return;
  }
}

StorePtr open_zarr(const Opening& opening) {
  InputFiles& inputs = opening.inputs;
  opening.ranks.all_or_none([&] {
    const Range share = opening.ranks.share(opening.files.size());
    for (const fs::path& root : std::span(opening.files).subspan(share.begin, share.size())) {
      const fs::path store = whole_store(root);
      inputs.claim(store);
      check_outside_frames(root, store, inputs);
    }
  });
  const auto axes_of_array = from_root(opening.ranks, [&] {
    const ZarrTree first(opening.files.front(), inputs);
    return first.node("").is_array ? std::optional(first.axes("")) : std::nullopt;
  });
  if (axes_of_array) {
    const auto open = [&inputs](const fs::path& root) {
      return OpenedShard{{ZarrTree(root, inputs).array("", root)}};
    };
    return array_store(opening, open, {}, *axes_of_array);
  }
  return tree_store(opening, [&](const fs::path& root) { return std::make_unique<ZarrTree>(root, inputs); });
}

}  // namespace
}  // namespace clustcmp::zarr

clustcmp::Format clustcmp::zarr_format() { return {"zarr", nullptr, zarr::open_zarr, zarr::is_node}; }

#include "formats/zarr/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "columns/excerpt.hpp"
#include "formats/zarr/fill_value.hpp"

namespace clustcmp::zarr {
namespace {

constexpr std::uint64_t max_chunks_per_shard = 1 << 24;
constexpr std::size_t max_codecs = 32;
constexpr ElementType variable_text{ElementType::Kind::text_view, sizeof(std::string_view)};

/// Zarr 3 gives a codec, type or grid as an object with a name, or as the name alone.
const Json& name_of(const Json& extension) {
  return extension.is_string() ? extension : member(extension, "name");
}
const Json& settings_of(const Json& extension) { return member(extension, "configuration"); }

/// Reads one array's metadata. Each dialect fills in the same layout.
class LayoutReader {
 public:
  LayoutReader(const Node& node, const std::string& description) : node_(node), json_(node.document) {
    layout_.description = description;
  }

  Layout read() && {
    if (node_.dialect == Dialect::zarr2) read_zarr2();
    if (node_.dialect == Dialect::zarr3) read_zarr3();
    if (node_.dialect == Dialect::n5) read_n5();
    if (layout_.shape.empty()) layout_.shape = {1};
    layout_.check_limits();
    check_volume(layout_.chunk, max_chunk_bytes / layout_.element.size, "items in a chunk");
    if (layout_.codecs.size() + layout_.shardings.size() > max_codecs) past_limit(max_codecs, "codecs");
    layout_.strides = stored_strides(layout_.chunk);
    const auto fill =
        stored_fill(layout_.is_n5 ? Json() : member(json_, "fill_value"), layout_.element, holds_bytes_);
    require(fill.has_value(), "fill_value");
    layout_.fill = fill.value_or("");
    return std::move(layout_);
  }

 private:
  void read_zarr2() {
    require(member(json_, "zarr_format") == 2, "zarr_format");
    read_shapes(json_, "shape", json_, "chunks");
    if (choice(json_, "order", {"C", "F"}) == "F") std::ranges::reverse(axes_);
    const Json& type = member(json_, "dtype");
    const Json& filters = member(json_, "filters");
    require(filters.is_null() || filters.is_array(), "filters");
    auto filter = filters.begin();
    if (type == "|O" && filter != filters.end()) {
      read_variable_text(member(*filter++, "id"));
    } else {
      set_element(text_of(type), type);
    }
    for (; filter != filters.end(); ++filter) add_codec(member(*filter, "id"), *filter);
    if (const Json& last = member(json_, "compressor"); !last.is_null()) add_codec(member(last, "id"), last);
    layout_.key_separator = choice(json_, "dimension_separator", {".", "/"})[0];
    if (member(json_, "dimension_separator").is_null() && is_nested()) layout_.key_separator = '/';
  }

  /// Early writers, those of OME-Zarr among them, put chunks in directories without saying so. The first
  /// entry that is numbered tells.
  [[nodiscard]] bool is_nested() const {
    for (const auto& entry : std::filesystem::directory_iterator(node_.directory)) {
      if (std::isdigit(static_cast<unsigned char>(entry.path().filename().native()[0])) != 0)
        return entry.is_directory();
    }
    return false;
  }

  void read_zarr3() {
    require(member(json_, "zarr_format") == 3, "zarr_format");
    refuse_extensions();
    const Json& grid = member(json_, "chunk_grid");
    if (name_of(grid) != "regular") unknown("chunk grid", name_of(grid));
    read_shapes(json_, "shape", settings_of(grid), "chunk_shape");
    read_zarr3_keys(member(json_, "chunk_key_encoding"));
    read_zarr3_codecs(member(json_, "codecs"));
  }

  void refuse_extensions() const {
    constexpr std::array known{"zarr_format",        "node_type",  "shape",  "data_type",  "chunk_grid",
                               "chunk_key_encoding", "fill_value", "codecs", "attributes", "dimension_names"};
    for (const auto& item : json_.items()) {
      if (item.key() == "storage_transformers") {
        for (const Json& transformer : item.value()) unknown("storage transformer", name_of(transformer));
      } else if (std::ranges::count(known, item.key()) == 0 &&
                 member(item.value(), "must_understand") != false) {
        unknown("extension", item.key());
      }
    }
  }

  void read_zarr3_keys(const Json& encoding) {
    if (name_of(encoding) == "v2") {
      layout_.key_separator = choice(settings_of(encoding), "separator", {".", "/"})[0];
      return;
    }
    if (name_of(encoding) != "default") unknown("chunk key encoding", name_of(encoding));
    layout_.key_separator = choice(settings_of(encoding), "separator", {"/", "."})[0];
    layout_.is_key_fixed = layout_.shape.empty();
    layout_.key_prefix = layout_.is_key_fixed ? "c" : std::string{'c', layout_.key_separator};
  }

  /// Transpositions, then one codec that makes bytes, and then those that pack them.
  void read_zarr3_codecs(const Json& codecs) {
    require(codecs.is_array(), "codecs");
    auto codec = codecs.begin();
    for (; codec != codecs.end() && name_of(*codec) == "transpose"; ++codec) transpose(settings_of(*codec));
    require(codec != codecs.end(), "codecs");
    if (name_of(*codec) == "sharding_indexed") {
      if (codec + 1 != codecs.end()) unknown("codec on whole shards", name_of(codec[1]));
      add_sharding(settings_of(*codec));
      return read_zarr3_codecs(member(settings_of(*codec), "codecs"));
    }
    const Json& type = member(json_, "data_type");
    if (name_of(*codec) == "bytes") {
      set_element(numpy_name(text_of(name_of(type)), settings_of(type), order_of(*codec)), name_of(type));
    } else {
      read_variable_text(name_of(*codec));
    }
    while (++codec != codecs.end()) add_codec(name_of(*codec), settings_of(*codec));
  }

  void transpose(const Json& settings) {
    const Shape order = layout_.shape.empty() ? axes_ : numbers(settings, "order");
    require(std::ranges::is_permutation(order, axes_), "order");
    const Shape before = axes_;
    std::ranges::transform(order, axes_.begin(), [&](std::uint64_t axis) { return before[axis]; });
  }

  void add_sharding(const Json& settings) {
    Sharding sharding{.outer = layout_.chunk};
    const Shape inner = chunk_shape(settings, "chunk_shape");
    Shape slots(inner.size());
    for (std::size_t place = 0; place < inner.size(); ++place) {
      const std::uint64_t axis = axes_[place];
      require(sharding.outer[axis] % inner[place] == 0, "chunk_shape");
      slots[axis] = sharding.outer[axis] / inner[place];
      layout_.chunk[axis] = inner[place];
    }
    check_volume(slots, max_chunks_per_shard, "chunks in a shard");
    sharding.inner = layout_.chunk;
    sharding.slot_strides = stored_strides(slots);
    sharding.index_is_first = choice(settings, "index_location", {"end", "start"}) == "start";
    sharding.index_bytes = volume(slots) * Sharding::slot_bytes;
    const Json& codecs = member(settings, "index_codecs");
    require(codecs.is_array() && !codecs.empty() && codecs.size() <= max_codecs, "index_codecs");
    if (name_of(codecs[0]) != "bytes") unknown("index codec", name_of(codecs[0]));
    sharding.index_order = order_of(codecs[0]);
    for (auto codec = codecs.begin() + 1; codec != codecs.end(); ++codec) {
      if (name_of(*codec) != "crc32c") unknown("index codec", name_of(*codec));
      sharding.index_codecs.push_back({Codec::Kind::crc32c});
      sharding.index_bytes += sizeof(std::uint32_t);
    }
    layout_.shardings.push_back(std::move(sharding));
  }

  void read_n5() {
    layout_.is_n5 = true;
    read_shapes(json_, "dimensions", json_, "blockSize");
    for (Shape* shape : {&layout_.shape, &layout_.file_chunk, &layout_.chunk}) std::ranges::reverse(*shape);
    const Json& type = member(json_, "dataType");
    if (member(json_, "isLabelMultiset") == true) unknown("data type", "label multiset");
    set_element(numpy_name(text_of(type), Json(), std::endian::big), type);
    const Json& settings = member(json_, "compression");
    const Json& name = settings.is_null() ? member(json_, "compressionType") : member(settings, "type");
    if (name == "raw") return;
    if (name == "lz4") return layout_.codecs.push_back({Codec::Kind::lz4_stream});
    add_codec(name == "gzip" && member(settings, "useZlib") == true ? Json("zlib") : name, settings);
  }

  void read_shapes(const Json& array, const char* shape_key, const Json& grid, const char* chunk_key) {
    layout_.shape = numbers(array, shape_key);
    layout_.check_limits();
    layout_.chunk = layout_.file_chunk = chunk_shape(grid, chunk_key);
    axes_.resize(layout_.chunk.size());
    std::iota(axes_.begin(), axes_.end(), 0);
  }

  /// The strides of a piece that is stored with its axes in the order of `axes_`.
  [[nodiscard]] Shape stored_strides(const Shape& shape) const {
    Shape strides(shape.size());
    std::uint64_t stride = 1;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
      strides[*axis] = stride;
      stride *= shape[*axis];
    }
    return strides;
  }

  /// For the type names of Zarr 3 and N5.
  [[nodiscard]] static std::string numpy_name(const std::string& name, const Json& settings,
                                              std::endian order) {
    const char mark = order == std::endian::big ? '>' : '<';
    const Json& length = member(settings, "length_bytes");
    const std::uint64_t bytes = length.is_number_unsigned() ? length.get<std::uint64_t>() : 0;
    if (name == "bool") return "b1";
    if (name == "null_terminated_bytes") return fmt::format("S{}", bytes);
    if (name == "fixed_length_utf32") return fmt::format("{}U{}", mark, bytes / sizeof(char32_t));
    for (const std::string_view family : {"int", "uint", "float"}) {
      for (const int size : {1, 2, 4, 8}) {
        if (name == fmt::format("{}{}", family, 8 * size))
          return fmt::format("{}{}{}", mark, family[0], size);
      }
    }
    return {};
  }

  void set_element(const std::string& numpy_type, const Json& as_given) {
    const std::optional<ElementType> element = numpy_element(numpy_type);
    if (!element) unknown("data type", as_given);
    layout_.element = *element;
    holds_bytes_ = element->kind == ElementType::Kind::null_padded_text;
  }

  void read_variable_text(const Json& codec) {
    if (codec != "vlen-utf8" && codec != "vlen-bytes") unknown("codec", codec);
    layout_.element = variable_text;
    holds_bytes_ = codec == "vlen-bytes";
  }

  void add_codec(const Json& name, const Json& settings) {
    using enum Codec::Kind;
    static const std::map<std::string, Codec::Kind> kinds{
        {"zlib", zlib},     {"gzip", gzip},       {"zstd", zstd},    {"blosc", blosc},
        {"lz4", lz4_sized}, {"shuffle", shuffle}, {"crc32c", crc32c}};
    constexpr std::string_view prefix = "numcodecs.";
    const std::string text = text_of(name);
    const auto kind = kinds.find(text.substr(text.starts_with(prefix) ? prefix.size() : 0));
    if (kind == kinds.end() || member(settings, "location") == "start") unknown("codec", name);
    constexpr std::size_t default_element_size = 4;
    const Json& size = member(settings, "elementsize");
    require(size.is_null() || (size.is_number_unsigned() && size <= max_element_bytes), "elementsize");
    layout_.codecs.push_back({kind->second, size.is_null()
                                                ? default_element_size
                                                : std::max<std::size_t>(size.get<std::size_t>(), 1)});
  }

  [[nodiscard]] std::endian order_of(const Json& bytes_codec) const {
    return choice(settings_of(bytes_codec), "endian", {"little", "big"}) == "big" ? std::endian::big
                                                                                  : std::endian::little;
  }

  /// The first of `allowed` is the default.
  std::string choice(const Json& object, const char* key,
                     std::initializer_list<std::string_view> allowed) const {
    const Json& value = member(object, key);
    if (value.is_null()) return std::string(*allowed.begin());
    require(std::ranges::count(allowed, text_of(value)) > 0, key);
    return text_of(value);
  }

  Shape numbers(const Json& object, const char* key) const {
    const Json& list = member(object, key);
    const auto is_length = [](const Json& value) {
      return value.is_number_unsigned() && value.get<std::uint64_t>() <= INT64_MAX;
    };
    require(list.is_array() && std::all_of(list.begin(), list.end(), is_length), key);
    return list.get<Shape>();
  }

  Shape chunk_shape(const Json& object, const char* key) const {
    Shape shape = numbers(object, key);
    require(shape.size() == layout_.shape.size(), key);
    if (volume(layout_.shape) == 0) std::ranges::replace(shape, 0, 1);
    require(std::ranges::count(shape, 0) == 0, key);
    return shape.empty() ? Shape{1} : shape;
  }

  void check_volume(const Shape& shape, std::uint64_t most, std::string_view what) const {
    std::uint64_t left = most;
    for (const std::uint64_t length : shape) left /= length;
    if (left == 0) past_limit(most, what);
  }

  void require(bool holds, std::string_view key) const {
    if (!holds)
      throw Error(fmt::format("{} is damaged: its metadata has no valid {}", layout_.description, key));
  }

  [[noreturn]] void past_limit(std::uint64_t most, std::string_view what) const {
    throw Error(fmt::format("{} has more than {} {}, which is the limit", layout_.description, most, what));
  }

  [[noreturn]] void unknown(std::string_view what, const Json& name) const {
    throw Error(fmt::format(
        "{} has the {} {}, which clustcmp does not read; save integers or text with zarr's defaults",
        layout_.description, what, excerpt(text_of(name))));
  }

  const Node& node_;
  const Json& json_;
  Layout layout_;
  Shape axes_;  // the array's axes in the order in which they are stored
  bool holds_bytes_ = false;
};

}  // namespace

Layout layout_of(const Node& array, const std::string& description) {
  return LayoutReader(array, description).read();
}

}  // namespace clustcmp::zarr

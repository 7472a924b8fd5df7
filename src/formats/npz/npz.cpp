#include "formats/npz/npz.hpp"

#include <algorithm>
#include <utility>

#include "formats/files/archive.hpp"
#include "formats/files/spool.hpp"
#include "formats/npy/npy_array.hpp"
#include "formats/tree/tree_store.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view npy_ending = ".npy";

/// Holds the arrays that had to be unpacked: one for all files, as there may be thousands.
using SharedSpool = std::shared_ptr<std::optional<Spool>>;

/// Empty for what is no array.
std::string path_of(const Archive::Member& member) {
  const std::string& name = member.name;
  return name.ends_with(npy_ending) ? std::string("/").append(name, 0, name.size() - npy_ending.size()) : "";
}

class NpzTree final : public Tree {
 public:
  NpzTree(std::filesystem::path file, InputFiles& inputs, SharedSpool spool)
      : file_(std::move(file)), inputs_(inputs), spool_(std::move(spool)) {
    const InputFile input = inputs_.open(file_);
    Archive zip(input, true);
    while (const std::optional<Archive::Member> member = zip.next()) paths_.push_back(path_of(*member));
    std::erase(paths_, "");
  }

  Kind kind(const std::string& path) const override {
    return std::ranges::count(paths_, path) > 0 ? Kind::array : Kind::absent;
  }

  std::vector<std::string> children(const std::string& group, bool nested) const override {
    std::vector<std::string> names;
    for (const std::string& path : paths_) {
      if (path.starts_with(group + "/") && (nested || path.rfind('/') == group.size()))
        names.push_back(path.substr(group.size() + 1));
    }
    return names;
  }

  ColumnPtr array(const std::string& path, const std::string& description) const override {
    const InputFile input = inputs_.open(file_);
    Archive zip(input, true);
    while (const std::optional<Archive::Member> member = zip.next()) {
      if (path_of(*member) == path) return read_member(zip, *member, description);
    }
    throw_changed(description);
  }

 private:
  [[nodiscard]] ColumnPtr read_member(Archive& zip, const Archive::Member& member,
                                      const std::string& description) const {
    std::string start(npy_header_bytes, '\0');
    start.resize(zip.read(start));
    const NpyArray array = read_npy_header(start, description);
    array.check_fits(member.size);
    if (member.place) {
      // Only for the checksum, which NumPy checks too.
      for (std::string rest(spooled_bytes, '\0'); zip.read(rest) > 0;) {
      }
      return array.column({inputs_, file_, *member.place});
    }
    Spool& spool = *spool_ ? **spool_ : spool_->emplace();
    const Range bytes = spool.append([&](std::span<char> buffer) {
      return start.empty() ? zip.read(buffer) : std::exchange(start, {}).copy(buffer.data(), buffer.size());
    });
    array.check_fits(bytes.size());
    return array.column({inputs_, file_, bytes.begin, {spool_, &spool.file()}});
  }

  static_assert(npy_header_bytes <= spooled_bytes);

  std::filesystem::path file_;
  InputFiles& inputs_;
  SharedSpool spool_;
  std::vector<std::string> paths_;
};

/// Goes by the name of the first member.
bool is_npz(const InputFile& /*file*/, std::string_view head) {
  constexpr std::size_t length_offset = 26;
  constexpr std::size_t name_offset = 30;
  return is_zip(head) && head.size() > name_offset &&
         head.substr(name_offset, static_cast<unsigned char>(head[length_offset])).ends_with(npy_ending);
}

StorePtr open_npz(const Opening& opening) {
  return tree_store(opening, [&inputs = opening.inputs, spool = std::make_shared<std::optional<Spool>>()](
                                 const std::filesystem::path& file) {
    return std::make_unique<NpzTree>(file, inputs, spool);
  });
}

}  // namespace

Format npz_format() { return {"npz", is_npz, open_npz}; }

}  // namespace clustcmp

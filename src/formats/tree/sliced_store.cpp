#include "formats/tree/sliced_store.hpp"

#include <map>

#include "columns/sliced_column.hpp"

namespace clustcmp {
namespace {

/// Stands between an array's key and its slice. No path holds it.
constexpr char slice_mark = '\0';

struct SlicedName {
  std::optional<std::string> array;  // nothing for the only one
  std::string slice;
};

std::optional<SlicedName> split_slice(const std::string& name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string::npos || name.find_first_not_of("0123456789-:,. ", open + 1) != name.size() - 1 ||
      !name.ends_with(']'))
    return std::nullopt;
  return SlicedName{open == 0 ? std::nullopt : std::optional(name.substr(0, open)),
                    name.substr(open + 1, name.size() - open - 2)};
}

Field part_of(Field field, const std::string& slice) {
  field.key += slice_mark + slice;
  field.name += "[" + slice + "]";
  field.is_slice = true;
  return field;
}

class SlicedStore final : public Store {
 public:
  explicit SlicedStore(StorePtr arrays) : arrays_(std::move(arrays)) {}

  std::string description() const override { return arrays_->description(); }
  bool is_table() const override { return false; }
  bool is_saved_table() const override { return arrays_->is_saved_table(); }
  std::vector<Field> fields() const override { return arrays_->fields(); }

  std::optional<Field> find(const std::string& name) const override {
    const std::optional<SlicedName> sliced = split_slice(name);
    if (auto whole = arrays_->find(name); whole || !sliced) return whole;
    const std::vector<Field> all = sliced->array ? std::vector<Field>() : fields();
    const std::optional<Field> array = sliced->array     ? arrays_->find(*sliced->array)
                                       : all.size() == 1 ? std::optional(all[0])
                                                         : std::nullopt;
    return array ? std::optional(part_of(*array, sliced->slice)) : std::nullopt;
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    const std::optional<SlicedName> sliced = name ? split_slice(*name) : std::nullopt;
    return arrays_->choice_message(sliced ? sliced->array : name);
  }

  /// Ids follow the first dimension.
  std::vector<Field> beside(const Field& field) const override {
    const std::size_t mark = field.key.find(slice_mark);
    std::vector<Field> others = arrays_->beside({field.key.substr(0, mark)});
    if (!field.is_slice) return others;
    const std::string rows = field.key.substr(mark + 1, field.key.find(',', mark) - mark - 1);
    for (Field& other : others) other = part_of(other, rows);
    return others;
  }

  ColumnPtr column(const std::string& key, ReadAs use) const override {
    const std::size_t mark = key.find(slice_mark);
    if (mark == std::string::npos) return arrays_->column(key, use);
    ColumnPtr& part = parts_[key];
    if (!part) part = sliced_column(arrays_->column(key.substr(0, mark), use), key.substr(mark + 1));
    return part;
  }

 private:
  StorePtr arrays_;
  mutable std::map<std::string, ColumnPtr> parts_;
};

}  // namespace

StorePtr with_slices(StorePtr arrays) { return std::make_shared<SlicedStore>(std::move(arrays)); }

}  // namespace clustcmp

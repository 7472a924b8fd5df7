#include "frame_store.hpp"

#include <fmt/format.h>

#include "columns/excerpt.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp::python {
namespace {

class FrameStore final : public Store {
 public:
  FrameStore(std::string description, const std::vector<std::string>& names, bool has_index, OpenColumn open)
      : description_(std::move(description)), names_(names), open_(std::move(open)) {
    for (const std::string& name : names) fields_.push_back({std::to_string(fields_.size()), name, name});
    if (!has_index) return;
    fields_.back().is_index = true;
    names_.pop_back();
  }

  std::string description() const override { return description_; }
  bool is_table() const override { return true; }
  bool is_saved_table() const override { return std::ranges::is_permutation(names_, saved_columns); }
  std::vector<Field> fields() const override { return fields_; }

  std::optional<Field> find(const std::string& name) const override {
    if (std::ranges::count(names_, name) > 1)
      throw Error(fmt::format("{} has several columns named '{}'; rename all but one", description_, name));
    const auto field = std::ranges::find(fields_, name, &Field::name);
    if (field != fields_.end()) return *field;
    return name == "index" && fields_.size() > names_.size() ? std::optional(fields_.back()) : std::nullopt;
  }

  ColumnPtr column(const std::string& key, ReadAs use) const override {
    return open_(std::stoul(key), use != ReadAs::cells);
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    if (name)
      return fmt::format("{} has no column '{}'; its columns are {}", description_, *name,
                         list_choices(names_));
    return fmt::format("{} has {} columns; pass one alone, or name the labels with label=: {}", description_,
                       names_.size(), list_choices(names_));
  }

 private:
  std::string description_;
  std::vector<std::string> names_;  // without the index
  std::vector<Field> fields_;
  OpenColumn open_;
};

}  // namespace

StorePtr frame_store(std::string description, const std::vector<std::string>& names, bool has_index,
                     OpenColumn open) {
  return std::make_shared<FrameStore>(std::move(description), names, has_index, std::move(open));
}

}  // namespace clustcmp::python

#include "formats/sheet.hpp"

#include <fmt/format.h>

#include "formats/format.hpp"
#include "formats/names.hpp"

namespace clustcmp {

SheetColumn::Type SheetColumn::type_of(const Labels& labels) {
  bool has_negative = false;
  bool has_large = false;
  for (ClusterId cluster = 0; !labels.is_text() && cluster < labels.size(); ++cluster) {
    has_negative |= labels.number(cluster) < 0;
    has_large |= labels.number(cluster) > INT64_MAX;
  }
  if (labels.is_text() || (has_negative && has_large)) return Type::text;
  return has_large ? Type::unsigned_integer : Type::integer;
}

void SheetColumn::add_number(WholeNumber number) {
  if (type == Type::text) return add_text(fmt::to_string(number));
  add(static_cast<std::uint64_t>(number), true);
}

void SheetColumn::add_label(const Labels& labels, ClusterId cluster) {
  if (cluster == no_cluster || !labels.has_name(cluster)) return add_nothing();
  if (labels.is_text()) return add_text(labels.text(cluster));
  add_number(labels.number(cluster));
}

SheetColumn& SheetFiller::next() {
  constexpr std::size_t batch_rows = 1 << 14;
  if (next_ == columns_.size()) next_ = 0;
  if (next_ == 0 && columns_[0].words.size() == batch_rows) {
    take_(columns_);
    for (SheetColumn& column : columns_) {
      column.words.clear();
      column.bytes.clear();
      column.is_filled.clear();
    }
  }
  return columns_[next_++];
}

std::vector<std::string> sheet_extensions() {
  std::vector<std::string> extensions;
  for (const Format& format : all_formats()) {
    if (format.write_sheet != nullptr) extensions.emplace_back(format.table_extensions.front());
  }
  std::ranges::sort(extensions);
  return extensions;
}

void write_sheet(const std::filesystem::path& path, const Sheet& sheet) {
  const auto writes_it = [&](const Format& format) {
    return format.write_sheet != nullptr &&
           same_name(path.extension().native(), format.table_extensions.front());
  };
  const auto format = std::ranges::find_if(all_formats(), writes_it);
  (format != all_formats().end() ? *format : all_formats().back()).write_sheet(path, sheet);
}

}  // namespace clustcmp

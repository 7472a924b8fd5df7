#include "formats/lists/members.hpp"

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"
#include "formats/text/field_kernels.hpp"

namespace clustcmp {
namespace {

std::string_view unquoted(std::string_view field) {
  field = trim_spaces(field);
  return field.size() > 1 && field.front() == '"' && field.back() == '"' ? field.substr(1, field.size() - 2)
                                                                         : field;
}

}  // namespace

/// The community-detection tools that number their lists write "7>".
std::size_t name_length(std::string_view line) {
  constexpr std::size_t longest_name = 256;
  for (std::size_t end = 1; end <= std::min(line.size(), longest_name); ++end) {
    if (line[end - 1] != ':' && line[end - 1] != '>') continue;
    if (end == line.size() || line[end] == ' ' || line[end] == '\t' || line[end] == ',') return end;
  }
  return 0;
}

void Members::split(const TextFile& file, Range bytes, bool starts_within_line, ListDialect dialect) {
  file_ = &file;
  place_ = bytes;
  ids.clear();
  runs.clear();
  centroids.clear();
  clusters = names = 0;
  const Fields starts = find_starts(dialect);
  for (std::size_t first = 0, last = 1; last < starts.size(); ++last) {
    if (bytes_[starts[last] - 1] != '\n') continue;
    const Fields fields = starts.subspan(first, last + 1 - first);
    const bool goes_on = starts_within_line && first == 0;
    first = last;
    const std::string_view line = trim_spaces(text(fields.front(), fields.back()));
    if (!goes_on && (line.empty() || line.starts_with('#'))) {
      if (ends_within_line_ && last + 1 == starts.size())
        fail(line.data(), "the comment or blank line is too long");
    } else if (dialect.kind == ListKind::lines) {
      add_list(fields, goes_on);
    } else if (dialect.kind == ListKind::cdhit) {
      add_cdhit_line(line);
    } else {
      add_vsearch_row(fields);
    }
  }
}

/// Reads the text, and ends its last line.
Members::Fields Members::find_starts(ListDialect dialect) {
  const std::size_t size = place_.size() + 1;
  bytes_.resize(size + field_step);
  const std::span<char> own(bytes_.data(), place_.size());
  const std::string_view view(own.data(), own.size());
  const auto holds = [&](char byte) { return view.find(byte) != std::string_view::npos; };
  file_->read(place_.begin, own);
  if (holds('\0')) fail(&own[view.find('\0')], nul_problem);
  if (holds('\r')) std::ranges::replace(own, '\r', '\n');
  if (dialect.separator == ' ' && holds('\t')) std::ranges::replace(own, '\t', ' ');
  may_have_names_ = holds(':') || holds('>');
  ends_within_line_ = !view.ends_with('\n') && place_.end < file_->size();
  bytes_[own.size()] = '\n';
  // The kernel looks at the padding too, where it must find no separator.
  std::fill(&bytes_[size], &bytes_[size] + field_step, '_');

  starts_.resize(size + 2 * field_step);
  starts_[0] = 0;
  if (const auto counts = find_fields(bytes_.data(), size, dialect.separator, &starts_[1]))
    return {starts_.data(), counts->fields + 1};
  // Some quote encloses no field, so all are taken as part of the text.
  std::size_t count = 1;
  for (std::uint32_t place = 0; place < size; ++place) {
    if (bytes_[place] == dialect.separator || bytes_[place] == '\n') starts_[count++] = place + 1;
  }
  return {starts_.data(), count};
}

void Members::add_list(Fields fields, bool goes_on) {
  const std::string_view line = text(fields.front(), fields.back());
  const std::size_t named = may_have_names_ && !goes_on ? name_length(line) : 0;
  const std::size_t before = ids.size();
  for (std::size_t field = 1; field < fields.size(); ++field) {
    const std::uint32_t begin = std::max<std::uint32_t>(fields[field - 1], fields.front() + named);
    if (begin >= fields[field]) continue;
    if (const std::string_view id = unquoted(text(begin, fields[field])); !id.empty()) ids.push_back(id);
  }
  if (ids.size() == before && named == 0) return;
  clusters += goes_on ? 0 : 1;
  names += named > 0 ? 1 : 0;
  runs.push_back({static_cast<std::uint32_t>(ids.size()), static_cast<Key>(clusters),
                  named > 0 ? unquoted(line.substr(0, named - 1)) : ""});
}

/// ">Cluster 7", or a member as in "1	521nt, >name... at +/98.08%".
void Members::add_cdhit_line(std::string_view line) {
  if (line.starts_with(">Cluster")) {
    ++clusters;
    return;
  }
  const std::size_t begin = line.find('>');
  const std::size_t end = line.rfind("...");
  if (begin == std::string_view::npos || end == std::string_view::npos || end <= begin + 1 ||
      !(line.ends_with('*') || line.ends_with('%')))
    fail(line.data(), "it is neither a cluster nor a member as CD-HIT writes them");
  ids.push_back(line.substr(begin + 1, end - begin - 1));
  runs.push_back({static_cast<std::uint32_t>(ids.size()), static_cast<Key>(clusters)});
}

/// A row is a centroid (S), a hit (H), a sequence with no hit (N), or a summary (C) that repeats the
/// centroid.
void Members::add_vsearch_row(Fields fields) {
  constexpr std::size_t columns = 10;
  constexpr std::size_t id_column = 8;
  const auto cell = [&](std::size_t column) { return unquoted(text(fields[column], fields[column + 1])); };
  const std::string_view type = cell(0);
  const bool is_whole = fields.size() > columns && !cell(id_column).empty();
  if (is_whole && type == "C") return;
  const Key number = is_whole && (type == "S" || type == "H") ? plain_number(cell(1)) : not_plain;
  if (number == not_plain && !(is_whole && type == "N"))
    fail(type.data(),
         "it is no row of a .uc file, which has S, H, C or N, a cluster's number and 8 more fields");
  if (type == "S") centroids.push_back(number);
  ids.push_back(cell(id_column));
  runs.push_back({static_cast<std::uint32_t>(ids.size()), number});
}

void Members::fail(const char* place, std::string_view problem) const {
  file_->fail(place_.begin + (place - bytes_.data()), problem);
}

}  // namespace clustcmp

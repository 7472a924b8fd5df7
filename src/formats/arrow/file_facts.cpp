#include "formats/arrow/file_facts.hpp"

#include <algorithm>
#include <sstream>

#include "ranks/gather.hpp"

namespace clustcmp {

namespace arrow_files {
CLUSTCMP_PACKED(FieldSummary, name, type_name, format, is_categorical)
}
CLUSTCMP_PACKED(RangeIndex, name, start, step)
CLUSTCMP_PACKED(FileFacts, schema, borders, index_names, range, is_verbatim)
CLUSTCMP_PACKED(Footers, schemas, files)

namespace {

/// A range that does not fit the rows was left behind when the table was cut, and pandas ignores it too.
std::optional<RangeIndex> range_of(const nlohmann::json& index, std::uint64_t rows) {
  RangeIndex range{.start = index.at("start"), .step = index.at("step")};
  if (!index.at("name").is_null())
    range.name = index["name"].is_string() ? index["name"].get<std::string>() : index["name"].dump();
  const WholeNumber span = WholeNumber{index.at("stop").get<Key>()} - range.start;
  const bool fits = range.step != 0 && (span + range.step + (range.step > 0 ? -1 : 1)) / range.step == rows;
  return fits ? std::optional(range) : std::nullopt;
}

void add_pandas_index(const std::string& metadata, FileFacts& facts) {
  // pandas may write NaN in other members, which is no JSON, so only this one is parsed.
  constexpr std::string_view key = "\"index_columns\":";
  const std::size_t place = metadata.find(key);
  if (place == std::string::npos) return;
  nlohmann::json indexes;
  std::istringstream(metadata.substr(place + key.size())) >> indexes;
  for (const nlohmann::json& index : indexes) {
    if (index.is_string()) {
      facts.index_names.push_back(index);
    } else {
      facts.range = range_of(index, facts.rows());
    }
  }
}

/// Returns the schema's place.
std::size_t add_schema(std::vector<arrow_files::FieldSummary> fields, Footers& footers) {
  const std::size_t place = std::ranges::find(footers.schemas, fields) - footers.schemas.begin();
  if (place == footers.schemas.size()) footers.schemas.push_back(std::move(fields));
  return place;
}

Footers read_footers(std::span<const std::shared_ptr<const ArrowFile>> files, const Execution& execution) {
  Footers footers{.files = std::vector<FileFacts>(files.size())};
  std::mutex mutex;
  execution.for_each(files.size(), [&](std::size_t place, unsigned /*worker*/) {
    const ArrowFile& file = *files[place];
    FileFacts& facts = footers.files[place];
    arrow_files::TableSummary summary = file.attempt([&] { return file.footer()->summary(); });
    facts.is_verbatim = summary.is_verbatim;
    facts.borders = std::move(summary.borders);
    file.attempt([&] { add_pandas_index(summary.pandas, facts); });
    execution.report({"opening", place, files.size()});
    const std::scoped_lock lock(mutex);
    facts.schema = add_schema(std::move(summary.fields), footers);
  });
  return footers;
}

}  // namespace

Footers Footers::read(std::span<const std::shared_ptr<const ArrowFile>> files, const Crew& crew) {
  const Range share = crew.ranks.share(files.size());
  const auto read_share = [&] {
    return read_footers(files.subspan(share.begin, share.size()), crew.execution);
  };
  Footers all;
  for (Footers& part : from_each(crew.ranks, read_share)) {
    std::vector<std::size_t> places(part.schemas.size());
    std::ranges::transform(part.schemas, places.begin(),
                           [&](auto& fields) { return add_schema(std::move(fields), all); });
    for (FileFacts& facts : part.files) {
      facts.schema = places[facts.schema];
      all.files.push_back(std::move(facts));
    }
  }
  return all;
}

}  // namespace clustcmp

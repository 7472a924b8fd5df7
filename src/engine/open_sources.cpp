#include "engine/open_sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/files/find_files.hpp"
#include "formats/names.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(OpenSource, argument, store, name)

namespace {

/// The files of one store.
struct FileSet {
  std::string path;
  std::vector<std::filesystem::path> files;
  std::vector<std::optional<std::string>> names;
  std::string lists_option;
  bool are_lists = false;
};
CLUSTCMP_PACKED(FileSet, path, files, names, lists_option, are_lists)

struct Found {
  std::vector<FileSet> sets;
  std::vector<OpenSource> sources;  // in the order of all_sources
};
CLUSTCMP_PACKED(Found, sets, sources)

/// The reference, the candidates, and then any extras and features.
std::vector<Source> all_sources(const Request& request) {
  std::vector<Source> sources{request.reference};
  sources.insert(sources.end(), request.candidates.begin(), request.candidates.end());
  if (request.candidates.empty()) sources.push_back(request.reference);
  for (const std::optional<Source>& other : request.extras) {
    if (other) sources.push_back(*other);
  }
  if (request.features) sources.push_back(*request.features);
  return sources;
}

/// Collective.
const Format& format_of_all(const std::vector<std::filesystem::path>& files, const Run& run) {
  const std::vector<std::ptrdiff_t> formats = share_out(run.ranks, files.size(), [&](std::size_t file) {
    return &format_of(files[file], run.inputs) - all_formats().data();
  });
  const auto last_alike = std::ranges::adjacent_find(formats, std::not_equal_to());
  if (last_alike == formats.end()) return all_formats()[formats.front()];
  throw Error(fmt::format("{} and {} differ in format; choose the files with a quoted glob, as in 'run/*.h5'",
                          files.front().string(), files[last_alike - formats.begin() + 1].string()));
}

/// `place` is a source's among all_sources. Extras and features are never lists.
void allow_lists(FileSet& set, std::size_t place, const Request& request) {
  if (place > request.candidates.size()) return;
  if (set.lists_option.empty()) set.lists_option = place == 0 ? "lists-reference" : "lists-candidate";
  set.are_lists |= place == 0 ? request.options.lists_reference : request.options.lists_candidate;
}

/// `stores` gets one entry for each set of files: null, or the store that a source came with.
Found find_all(const Request& request, std::vector<StorePtr>& stores) {
  const bool has_many = request.purpose == Purpose::sweep &&
                        (request.candidates.size() > 1 || is_glob(request.candidates[0].argument));
  Found found;
  for (const Source& source : all_sources(request)) {
    const FoundFiles files = source.store ? FoundFiles() : find_files(source.argument);
    OpenSource open{source.argument, 0, files.name ? files.name : source.name};
    while (open.store < stores.size() &&
           !(stores[open.store] == source.store && same_files(found.sets[open.store].files, files.files))) {
      ++open.store;
    }
    if (found.sources.empty() && has_many && std::ranges::any_of(files.files, is_stream))
      throw Error(source.argument +
                  " is a pipe, and sweep reads the reference more than once; save it to a file first");
    if (open.store == stores.size()) {
      stores.push_back(source.store);
      found.sets.push_back({files.path, files.files});
    }
    if (request.candidates.empty() && found.sources.size() < 2) {
      if (open.name) throw Error(source.argument + " is one set of labels; give the candidate too");
      open.name = found.sources.empty() ? "reference" : "candidate";
      open.argument += ":" + *open.name;
    }
    found.sets[open.store].names.push_back(open.name);
    allow_lists(found.sets[open.store], found.sources.size(), request);
    found.sources.push_back(open);
  }
  return found;
}

bool has_stream(const Source& source) {
  return !source.store && std::ranges::any_of(find_files(source.argument).files, is_stream);
}

}  // namespace

bool reads_a_stream(const Request& request) { return std::ranges::any_of(all_sources(request), has_stream); }

OpenSources open_sources(const Request& request, const Run& run) {
  OpenSources open{.purpose = request.purpose};
  Found found;
  run.read([&] {
    found = from_root(run.ranks, [&] { return find_all(request, open.stores); });
    open.stores.resize(found.sets.size());
    for (std::size_t place = 0; place < found.sets.size(); ++place) {
      const FileSet& set = found.sets[place];
      if (open.stores[place]) continue;
      open.stores[place] = format_of_all(set.files, run)
                               .open({set.path, set.files, set.names, request.options.id, request.options,
                                      run.inputs, run.ranks, run.execution, set.lists_option, set.are_lists});
    }
  });

  auto source = found.sources.begin();
  open.reference = *source++;
  while (open.candidates.size() < std::max<std::size_t>(request.candidates.size(), 1))
    open.candidates.push_back(*source++);
  for (const extra::Kind kind : extra::all) {
    if (request.extras[kind]) open.extras[kind] = *source++;
  }
  for (FileSet& set : found.sets) open.files.push_back(std::move(set.files));
  if (request.features) open.features = *source++;
  return open;
}

std::vector<Source> find_renamings(const Request& request, const Run& run) {
  const auto tables_of = [&](const std::string& argument) {
    const FoundFiles found = find_files(argument);
    const bool is_many = request.purpose == Purpose::sweep && is_glob(found.path);
    std::vector<std::string> tables;
    for (const std::filesystem::path& file : found.files) {
      if (std::filesystem::is_directory(file)) {
        run.inputs.claim(file);
      } else if (!is_stream(file)) {
        run.inputs.check(file);
      }
      tables.push_back(file.string() + (found.name ? ":" + *found.name : ""));
    }
    return is_many ? tables : std::vector{argument};
  };
  std::vector<Source> sources;
  for (const Source& source : request.renamings) {
    if (source.store) {
      sources.push_back(source);
      continue;
    }
    for (const std::string& table : from_root(run.ranks, [&] { return tables_of(source.argument); }))
      sources.push_back({table});
  }
  // Each candidate reads the table anew. A pipe can be read only once, and its store keeps a copy.
  run.ranks.on_root([&] {
    for (Source& source : sources) {
      if (has_stream(source)) source = opened(source, run.alone(run.execution));
    }
  });
  return sources;
}

Source opened(const Source& source, const Run& run) {
  if (source.store) return source;
  const FoundFiles found = find_files(source.argument);
  const Opening opening{found.path,  found.files, {found.name}, {},
                        run.options, run.inputs,  run.ranks,    run.execution};
  return {source.argument, found.name, format_of_all(found.files, run).open(opening)};
}

}  // namespace clustcmp

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "bindings.hpp"
#include "columns/scan.hpp"
#include "commands/commands.hpp"
#include "engine/list_items.hpp"
#include "report/html.hpp"
#include "report/sheets.hpp"
#include "report/text.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

nb::tuple side_fields(const SideSummary& side, const std::string& source) {
  return nb::make_tuple(side.clusters, side.size_mean, side.size_std, to_str(source, "surrogateescape"));
}

nb::list object_records(const Scores& scores) {
  nb::list records;
  for (const ObjectScores& objects : scores.objects) {
    const nb::dict record;
    record["iou"] = objects.iou;
    record["true_positives"] = objects.true_positives;
    record["false_positives"] = objects.false_positives;
    record["false_negatives"] = objects.false_negatives;
    for (const auto& [name, share] : objects.shares()) record[nb::cast(name)] = share;
    records.append(record);
  }
  return records;
}

/// Under the names of Result's fields, from which _result.py makes its classes.
nb::dict fields_of(const Result& result) {
  const Scores& scores = result.scores;
  const LeftOut& left_out = result.left_out;
  const nb::dict pairings;
  for (const NamedPairing& named : scores.pairings) {
    pairings[named.name.c_str()] = nb::make_tuple(named.pairing.weight, scores.of_optimal(named.pairing),
                                                  paired_rows_and_columns(named.pairing.column_of_row));
  }
  const nb::dict indices;
  for (const IndexValue& index : scores.indices) indices[index.name.c_str()] = index.value;
  const nb::dict estimates;
  for (const auto& [name, value, error] : scores.estimates)
    estimates[name.c_str()] = nb::make_tuple(value, error);
  nb::list groups;
  for (const Result& group : result.groups) {
    const nb::dict own = fields_of(group);
    const nb::object name = to_str(group.group.text, "surrogateescape");
    own["group"] = group.group.is_number ? nb::int_(name) : name;
    groups.append(own);
  }
  nb::dict fields;
  fields["items"] = scores.items;
  fields["ignored_items"] = left_out.total();
  fields["left_out"] = nb::make_tuple(left_out.missing, left_out.ignored, left_out.masked,
                                      left_out.only_in_reference, left_out.only_in_candidate);
  fields["cells"] = scores.cells;
  fields["reference"] = side_fields(scores.reference, result.reference_source);
  fields["candidate"] = side_fields(scores.candidate, result.candidate_source);
  fields["pairings"] = pairings;
  fields["indices"] = indices;
  fields["notes"] = to_list(result.notes, "replace");
  fields["aligned_by"] = result.aligned_by();
  fields["absent_chunks"] = result.absent_chunks;
  fields["objects"] = object_records(scores);
  fields["estimates"] = estimates;
  fields["groups"] = groups;
  return fields;
}

std::optional<Reading> group_reading(const Reading& all, std::size_t group) {
  const std::optional<Table>& table = all.group_tables.at(group);
  if (!table) return std::nullopt;
  return Reading{.table = *table,
                 .result = all.result.groups[group],
                 .spellings = all.spellings,
                 .renaming = all.renaming};
}

const Reading& with_pairing(const Reading& reading) {
  if (reading.result.scores.shown_pairing() == nullptr)
    throw UsageError("this needs a result with a pairing");
  return reading;
}

/// For each item the row whose label it takes, or -1.
Buffer<std::int64_t> new_rows(const Reading& reading, const ColumnPtr& labels, bool by_pairing,
                              const Execution& execution) {
  if (reading.has_local_labels())
    throw UsageError("each file has labels of its own, so relabel through one of result.groups");
  const NewLabels names(reading,
                        by_pairing ? &with_pairing(reading).result.scores.shown_pairing()->pairing : nullptr);
  const Buffer<ClusterId>& row_of = by_pairing ? names.paired : names.majority;
  KeyedColumn column(labels, nullptr, execution);
  if (reading.renaming) column.rename(*reading.renaming);
  const LabelFinder finder(reading.table.candidate(), column.coder());
  Buffer<std::int64_t> rows(labels->size());
  scan(*labels, {0, rows.size()}, execution, [&] {
    return [&, read = column.reader(), columns = std::vector<ClusterId>()](Range items) mutable {
      const LabelRun run = read(flat_box(rows.size(), items.begin, items.size()));
      finder.find(run.keys, run.missing, columns);
      std::ranges::transform(columns, &rows[items.begin], [&](ClusterId own) -> std::int64_t {
        const ClusterId row = own == no_cluster || names.is_singleton[own] ? no_cluster : row_of[own];
        return row == no_cluster || !reading.table.reference().has_name(row) ? -1 : std::int64_t{row};
      });
      return true;
    };
  });
  return rows;
}

template <class Number>
nb::object column_of_numbers(const SheetColumn& column) {
  const auto number = [](std::uint64_t word) { return std::bit_cast<Number>(word); };
  if (std::ranges::count(column.is_filled, 0) == 0) {
    Buffer<Number> numbers(column.words.size());
    std::ranges::transform(column.words, numbers.begin(), number);
    return to_numpy(std::move(numbers));
  }
  nb::list cells;
  for (std::size_t row = 0; row < column.words.size(); ++row)
    cells.append(column.is_filled[row] != 0 ? nb::cast(number(column.words[row])) : nb::none());
  return cells;
}

nb::object column_of(const SheetColumn& column) {
  if (column.type == SheetColumn::Type::real) return column_of_numbers<double>(column);
  if (column.type == SheetColumn::Type::integer) return column_of_numbers<std::int64_t>(column);
  if (column.type == SheetColumn::Type::unsigned_integer) return column_of_numbers<std::uint64_t>(column);
  nb::list cells;
  for (std::size_t row = 0; row < column.words.size(); ++row)
    cells.append(column.is_filled[row] != 0 ? to_str(column.text(row), "surrogateescape") : nb::none());
  return cells;
}

void append(const SheetColumn& rows, SheetColumn& column) {
  // The ends of texts move with their bytes, and a column of numbers has no bytes.
  for (const std::uint64_t word : rows.words) column.words.push_back(word + column.bytes.size());
  column.bytes += rows.bytes;
  column.is_filled.insert(column.is_filled.end(), rows.is_filled.begin(), rows.is_filled.end());
}

}  // namespace

nb::dict columns_of(const Sheet& sheet, std::uint64_t size) {
  SheetBatch all;
  run_without_gil({size}, [&](const Execution& execution) {
    sheet([&](const SheetBatch& batch) {
      execution.report({"listing"});
      if (all.empty()) {
        all = batch;
        return;
      }
      for (std::size_t place = 0; place < all.size(); ++place) append(batch[place], all[place]);
    });
  });
  nb::dict columns;
  for (const SheetColumn& column : all) columns[column.name.c_str()] = column_of(column);
  return columns;
}

void bind_results(nb::module_& module) {
  using Self = const Reading&;
  module.def("fields", [](Self self) { return fields_of(self.result); });
  module.def("group", group_reading);
  module.def("text", [](Self self) { return to_text(self.result, keyword_wording); });
  module.def("heat_map", [](Self self) {
    return without_gil({self.table.cells()},
                       [&](const Execution&) { return heat_map_svg(with_pairing(self)); });
  });
  module.def("clusters", [](Self self) {
    return columns_of(std::bind_front(list_clusters, std::cref(self)), self.table.cells());
  });
  module.def("pairs", [](Self self) {
    return columns_of(std::bind_front(list_pairs, std::cref(with_pairing(self))), self.table.cells());
  });
  module.def("write", [](Self self, const std::string& option, const nb::bytes& path) {
    run_without_gil({self.table.cells()}, [&, name = to_string(path)](const Execution&) {
      write_output(option, name, self, keyword_wording);
    });
  });
  module.def("new_rows", [](Self self, const Column& labels, bool by_pairing) {
    return to_numpy(without_gil({labels.size() + self.table.cells()}, [&](const Execution& execution) {
      return new_rows(self, borrowed(&labels), by_pairing, execution);
    }));
  });
}

}  // namespace clustcmp::python

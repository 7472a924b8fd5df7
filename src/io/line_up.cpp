#include "io/line_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clustcmp/core/base/error.hpp"
#include "io/array_source.hpp"
#include "io/features/open_features.hpp"
#include "io/ids/gathered_column.hpp"
#include "io/side.hpp"
#include "io/text/label_choice.hpp"
#include "io/text/text_column.hpp"

namespace clustcmp {
namespace {

/// The reference, the candidate and any counts.
std::vector<Source> find_sources(const InputOptions& options) {
  std::vector<Source> sources{find_source(options.reference)};
  if (options.candidate) {
    sources.push_back(find_source(*options.candidate));
  } else if (sources.front().name || sources.front().format == Format::npy) {
    throw Error(options.reference + " is one set of labels; give the candidate too");
  } else {
    sources.push_back(sources.front());
    sources[0].name = "reference", sources[0].argument += ":reference";
    sources[1].name = "candidate", sources[1].argument += ":candidate";
  }
  if (options.counts) sources.push_back(find_source(*options.counts));
  return sources;
}

bool has_column(const InputSide& side, const std::string& name) {
  return side.table ? side.table->find_column(name).has_value() : has_array(side.source, name);
}

bool is_saved_table(const InputSide& side) {
  if (!side.table) return is_saved_array_table(side.source);
  return side.table->columns() == 3 && has_column(side, "reference") && has_column(side, "candidate") &&
         has_column(side, "count");
}

InputSide saved_counts(InputSide side) {
  side.source.name = "count";
  if (side.table) {
    side.column = named_column(*side.table, "count");
  } else {
    side.array = open_array(side.source);
  }
  return side;
}

std::shared_ptr<const LabelColumn> labels_of(const InputSide& side) {
  return side.table ? text_labels(side.table, side.column, is_saved_table(side)) : side.array;
}

std::string describe(const InputSide& side) {
  return side.table ? side.table->description(side.column) : side.array->description();
}

/// What may explain a table's length.
std::string length_hint(const InputSide& side, const InputSide& other) {
  if (!side.table) return "";
  std::uint64_t empty = 0;
  const auto count_empty = [&](const Cells& cells, std::size_t begin, std::size_t end,
                               std::uint64_t /*row*/) {
    for (std::size_t row = begin; row < end; ++row) empty += cells.text(row, 0).empty() ? 1 : 0;
  };
  if (side.table->columns() == 1) side.table->read(0, side.size(), count_empty);
  if (empty > 0) {
    return fmt::format("; {} has {} empty {} between labels, and each is an item with a missing label",
                       side.table->description(), empty, empty == 1 ? "line" : "lines");
  }
  if (side.size() != other.size() + 1 || !side.table->names().empty()) return "";
  return fmt::format("; if the first line of {} is a header, give --header", side.table->description());
}

void check_lengths(const InputSide& left, const InputSide& right, std::string_view hint) {
  if (left.array && right.array) {
    const std::array shapes{squeezed(left.array->shape()), squeezed(right.array->shape())};
    if (shapes[0].size() > 1 && shapes[1].size() > 1 && shapes[0] != shapes[1]) {
      throw Error(fmt::format(
          "{} has the shape {}, but {} has the shape {}; they must agree unless one is flat", describe(left),
          shape_text(left.array->shape()), describe(right), shape_text(right.array->shape())));
    }
  }
  if (left.size() == right.size()) return;
  throw Error(fmt::format("{} has {} items, but {} has {}, and by position the lengths must agree{}{}{}",
                          describe(left), left.size(), describe(right), right.size(),
                          length_hint(left, right), length_hint(right, left), hint));
}

class Liner {
 public:
  Liner(const InputOptions& options, const Execution& execution)
      : options_(options),
        execution_(execution),
        sides_(open_sides(find_sources(options), options, result_.notes, execution)) {
    for (const std::string& name : options.id) {
      if (has_column(reference(), name) || has_column(candidate(), name)) continue;
      throw Error(fmt::format("--id names the column '{}', which neither {} nor {} has", name,
                              reference().source.files.front().string(),
                              candidate().source.files.front().string()));
    }
    const auto saved = std::ranges::find_if(sides_, is_saved_table);
    if (!options.counts && saved != sides_.end()) sides_.push_back(saved_counts(*saved));
  }

  LinedUp finish(RowShare share) && {
    result_.reference_source = reference().source.argument;
    result_.candidate_source = candidate().source.argument;
    std::optional<Join> join = align(candidate(), options_, share);
    result_.aligned_by = join ? "id" : "position";
    const std::vector<std::string> id_columns = join ? join->id_columns : std::vector<std::string>();
    if (join) keep_common_items(std::move(*join));
    result_.reference = in_order(labels_of(reference()), result_.reference_rows);
    result_.candidate = in_order(labels_of(candidate()), result_.candidate_rows);
    if (sides_.size() > 2) add_counts(sides_[2]);
    if (options_.features) add_features(result_, sides_, id_columns, options_, execution_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] const InputSide& reference() const { return sides_[0]; }
  [[nodiscard]] const InputSide& candidate() const { return sides_[1]; }

  /// Joins `side` with the reference, or else checks that they line up by position.
  std::optional<Join> align(const InputSide& side, const InputOptions& options, RowShare share = {}) {
    if (same_files(reference().source, side.source)) {
      check_lengths(reference(), side, "");
      return std::nullopt;
    }
    Aligner aligner(other_columns(reference(), sides_, options), other_columns(side, sides_, options),
                    options, execution_, share);
    if (auto join = aligner.join(result_.notes)) return join;
    if (!options.id.empty() && &side == &candidate())
      throw Error(fmt::format("--id needs ids on both sides, but {} or {} has none", describe(reference()),
                              describe(side)));
    check_lengths(reference(), side, aligner.repeat_hint());
    aligner.check_positions(result_.notes);
    return std::nullopt;
  }

  void keep_common_items(Join join) {
    result_.unmatched_items = join.left.count + join.right.count;
    if (join.left.count > 0) {
      Rows kept;
      kept.reserve(reference().size() - join.left.count);
      for (std::uint32_t row = 0; row < join.right_rows.size(); ++row) {
        if (join.right_rows[row] != no_row) kept.push_back(row);
      }
      std::erase(join.right_rows, no_row);
      result_.reference_rows = std::make_shared<const Rows>(std::move(kept));
    }
    result_.candidate_rows = std::make_shared<const Rows>(std::move(join.right_rows));
  }

  [[nodiscard]] std::shared_ptr<const LabelColumn> in_order(std::shared_ptr<const LabelColumn> column,
                                                            const std::shared_ptr<const Rows>& rows) const {
    return rows ? gathered(std::move(column), rows, execution_) : column;
  }

  /// Counts go with the candidate if they are in its file alone, and otherwise with the reference.
  void add_counts(const InputSide& side) {
    std::shared_ptr<const LabelColumn> counts =
        side.table ? text_counts(side.table, side.column) : side.array;
    const bool with_candidate = same_files(side.source, candidate().source);
    if (with_candidate) {
      check_lengths(candidate(), side, "");
    } else {
      InputOptions strict = options_;
      strict.common_items = false;
      if (auto join = align(side, strict))
        counts = gathered(counts, std::make_shared<const Rows>(std::move(join->right_rows)), execution_);
    }
    const auto& rows = with_candidate ? result_.candidate_rows : result_.reference_rows;
    if (rows && rows->size() < counts->size()) {
      result_.unmatched_items += count_others(*counts, *rows, execution_) - (counts->size() - rows->size());
    }
    result_.counts = in_order(counts, rows);
  }

  const InputOptions& options_;
  const Execution& execution_;
  LinedUp result_;
  std::vector<InputSide> sides_;
};

}  // namespace

LinedUp line_up(const InputOptions& options, const Execution& execution, RowShare share) {
  return Liner(options, execution).finish(share);
}

}  // namespace clustcmp

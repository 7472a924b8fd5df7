#include "engine/read_tables.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/memory.hpp"
#include "columns/excerpt.hpp"
#include "engine/line_up_features.hpp"
#include "engine/merge_counts.hpp"
#include "engine/open_sources.hpp"
#include "engine/sum_features.hpp"
#include "formats/files/output_file.hpp"
#include "plan/labels.hpp"

namespace clustcmp {

namespace {

/// How many of a table's candidates to count in one pass over it. Their tables are all held at once, so there
/// are as many as surely fit a budget, or else enough for a fixed number of passes.
std::size_t candidates_per_pass(std::size_t candidates, std::uint64_t items) {
  constexpr std::uint64_t budget_bytes = std::uint64_t{1} << 30;
  constexpr std::uint64_t most_bytes_per_item = 32;
  constexpr std::uint64_t most_passes = 8;
  return std::max(divide_up(candidates, most_passes), budget_bytes / most_bytes_per_item / (items + 1));
}

/// Runs one plan.
class Runner {
 public:
  Runner(const Plan& plan, std::vector<StorePtr> stores, const Request& request, const Run& run,
         const Stopwatch& clock)
      : plan_(plan), stores_(std::move(stores)), request_(request), run_(run), clock_(clock) {}

  void read(const std::function<void(Reading)>& take) {
    run_.read([&] {
      for (const auto& [store, is_header] : plan_.headers)
        stores_[store] = stores_[store]->with_header(is_header);
      reference_ = column(plan_.reference, ReadAs::labels);
      if (plan_.counts) counts_ = column(*plan_.counts, ReadAs::counts);
      for (const PlannedColumn& candidate : plan_.candidates)
        candidates_.push_back(column(candidate, ReadAs::labels));
    });
    line_up();
    const std::size_t step = candidates_per_pass(candidates_.size(), candidates_[0]->size());
    for (std::size_t first = 0; first < candidates_.size(); first += step)
      count({first, std::min(first + step, candidates_.size())}, take);
  }

 private:
  [[nodiscard]] ColumnPtr column(const PlannedColumn& planned, ReadAs use) const {
    return stores_[planned.store]->column(planned.key, use);
  }

  void line_up() {
    if (plan_.join) ids_.emplace(*plan_.join, stores_, run_);
    if (!plan_.count_rows.join) return;
    const JoinIds ids(*plan_.count_rows.join, stores_, run_);
    const RowMap rows = left_rows(ids, "the counts must be those of the reference's items", run_);
    run_.ranks.all_or_none([&] { count_rows_ = inverted(rows, counts_->size()); });
  }

  /// Some of the candidates, each side in its own order unless `order` gives another.
  [[nodiscard]] std::unique_ptr<Items> items_of(Range candidates, const FeatureOrder& order = {}) const {
    const Execution& execution = run_.execution;
    std::unique_ptr<Items> items(new Items{KeyedColumn(reference_, order.reference_rows, execution)});
    for (std::size_t place = candidates.begin; place < candidates.end; ++place)
      items->candidates.emplace_back(candidates_[place], order.candidate_rows, execution);
    const RowMap& rows = plan_.count_rows.follows_candidate ? order.candidate_rows : order.reference_rows;
    if (counts_) items->counts.emplace(counts_, chained(rows, count_rows_), execution);
    return items;
  }

  [[nodiscard]] CountedJoin count_share(Items& items) const {
    CountedJoin share;
    if (ids_ && !ids_->agree) {
      const std::string way_out =
          "give " + run_.options.wording.flag("common-items") + " to compare the items that both sides have";
      return count_joined(items, plan_.count_rows.follows_candidate, *ids_,
                          run_.options.common_items ? "" : way_out, run_);
    }
    run_.read([&] { share.counted = count_items(items, run_.ranks, run_.execution); });
    run_.check_inputs();
    return share;
  }

  void count(Range candidates, const std::function<void(Reading)>& take) {
    const Ranks& ranks = run_.ranks;
    std::unique_ptr<Items> items;
    run_.read([&] { items = items_of(candidates); });
    CountedJoin share = count_share(*items);
    std::vector<Counted>& counted = share.counted;
    const OneSided& one_sided = share.one_sided;
    const double count_seconds = clock_.seconds();

    for (std::size_t place = 0; place < counted.size(); ++place) {
      const Stopwatch watch;
      const std::array planned{&plan_.reference, &plan_.candidates[candidates.begin + place]};
      const std::array coding{coding_of(items->reference, *planned[0]),
                              coding_of(items->candidates[place], *planned[1])};
      const WholeNumber paired_items =
          ranks.all_wide_sum(counted[place].keyed.items) + ranks.all_wide_sum(counted[place].missing_items);
      ranks.all_or_none(
          [&] { std::ignore = checked_items(paired_items + one_sided.items[0] + one_sided.items[1]); });
      LabelledCounts counts =
          merge_counts(std::move(counted[place].keyed), coding[0], coding[1], ranks, run_.execution);
      const std::array rules{rules_of(coding[0], run_.options.reference_rules),
                             rules_of(coding[1], run_.options.candidate_rules)};
      const Count absent_chunks = count_absent_chunks(*items, place, ranks);
      if (place + 1 == counted.size()) items.reset();

      Result result{planned[0]->source, planned[1]->source, ids_ ? ids_->description() : "",
                    plan_.is_one_table};
      result.left_out = {.only_in_reference = one_sided.items[0], .only_in_candidate = one_sided.items[1]};
      result.absent_chunks = absent_chunks;
      result.notes = plan_.notes;
      if (!one_sided.text.empty()) result.notes.push_back(one_sided.text + "; they are left out");
      result.run = {ranks.size(), run_.execution.threads(), 0, count_seconds, watch.seconds()};
      std::optional<Reading> reading;
      ranks.on_root([&] {
        reading = finish_reading(std::move(counts), static_cast<Count>(paired_items), rules,
                                 run_.options.wording, result, ranks.for_root(run_.execution));
        for (const std::size_t side : {0, 1}) check_side(*reading, side, *planned[side]);
      });
      if (plan_.features) add_features(reading);
      const std::uint64_t peak = ranks.all_max(peak_memory_bytes());
      ranks.on_root([&] {
        reading.value().result.run.peak_memory_bytes = peak;
        take(std::move(reading).value());
      });
    }
  }

  [[nodiscard]] bool is_in_memory(const PlannedColumn& column) const {
    const auto has_it = [&](const Source& source) { return source.store == stores_[column.store]; };
    return has_it(request_.reference) || std::ranges::any_of(request_.candidates, has_it);
  }

  [[nodiscard]] SideCoding coding_of(const KeyedColumn& column, const PlannedColumn& planned) const {
    return {column.coder(), plan_.is_saved_table ? MissingWords() : run_.options.missing,
            is_in_memory(planned)};
  }

  [[nodiscard]] static SideRules rules_of(const SideCoding& coding, const LabelRules& labels) {
    return {labels, coding.coder.type() == LabelType::text ? std::optional(coding.missing) : std::nullopt};
  }

  void check_side(Reading& reading, std::size_t side, const PlannedColumn& planned) const {
    if (!is_in_memory(planned)) reading.spellings[side].reset();
    const Labels& labels = side == 0 ? reading.table.reference() : reading.table.candidate();
    if (!plan_.is_saved_table)
      check_header_is_no_item(*stores_[planned.store], planned.key, labels, run_.execution);
    if (!planned.has_bare_words) return;
    if (const auto list = find_listed_clusters(labels)) {
      throw Error(fmt::format(
          "{} puts an item in the clusters {}, and clusters that overlap cannot be compared; give each "
          "item one label, or put all labels in quotes if that is one",
          planned.source, excerpt(*list)));
    }
  }

  void add_features(std::optional<Reading>& reading) const {
    const PlannedFeatures& planned = plan_.features.value();
    const FeatureOrder order = line_up_features(plan_, ids_, stores_, run_);
    Features features{planned.source};
    std::unique_ptr<Items> items;
    run_.read([&] {
      for (const std::string& key : planned.keys)
        features.columns.push_back(stores_[planned.store]->column(key, ReadAs::reals));
      items = items_of({0, 1}, order);
    });
    FeatureSums sums = sum_features(features, *items, reading ? &reading->table : nullptr, run_);
    run_.check_inputs();
    if (reading) reading->feature_sums = std::move(sums);
  }

  const Plan& plan_;
  std::vector<StorePtr> stores_;
  const Request& request_;
  const Run& run_;
  const Stopwatch& clock_;
  ColumnPtr reference_;
  std::vector<ColumnPtr> candidates_;
  ColumnPtr counts_;
  std::optional<JoinIds> ids_;  // of the reference, on the left, and the candidates
  RowMap count_rows_;           // for each row of the side that they follow
};

void read_on_all(const Request& request, const Ranks& ranks, const Execution& execution,
                 const std::function<void(Reading)>& take) {
  Stopwatch clock;
  InputFiles inputs;
  const Run run{request.options, inputs, ranks, execution};
  ranks.on_root([&] { check_writable(request.outputs); });
  const OpenSources sources = open_sources(request, run);
  std::vector<Plan> plans;
  run.read([&] {
    plans = make_plans(sources, request.options, run.crew());
    for (const std::filesystem::path& output : request.outputs) {
      if (inputs.holds(output)) throw_unwritable(output, "it is one of the inputs; choose another name");
    }
  });
  for (const Plan& plan : plans) {
    Runner(plan, sources.stores, request, run, clock).read(take);
    clock = Stopwatch();
  }
}

}  // namespace

void Reading::score(const ScoreRequest& request, const Execution& execution) {
  result.scores = clustcmp::score(table, request, execution, feature_sums ? &*feature_sums : nullptr);
  result.run.peak_memory_bytes = std::max(result.run.peak_memory_bytes, peak_memory_bytes());
}

Reading finish_reading(LabelledCounts counts, Count items, const std::array<SideRules, 2>& rules,
                       const Wording& wording, Result result, const Execution& execution) {
  RuledCounts ruled = apply_rules(std::move(counts), rules, wording, execution);
  const MatrixArrays<Count>& cells = ruled.counts.counts.arrays();
  if (cells.weights.empty() && cells.narrow.empty() && ruled.ignored_items == 0) {
    const std::string sources = result.reference_source + " and " + result.candidate_source;
    if (items == 0) throw Error(sources + " hold no items");
    throw Error(
        fmt::format("no item is left to compare: each of the {} in {} has a missing label", items, sources));
  }
  Table table(std::move(ruled.counts), execution);
  result.left_out.ignored = ruled.ignored_items;
  result.left_out.missing = items - ruled.ignored_items - table.items();
  result.notes.insert(result.notes.end(), ruled.notes.begin(), ruled.notes.end());
  if (const Count missing = result.left_out.missing; missing > 0)
    result.notes.push_back(
        fmt::format("left out {} {} with a missing label", missing, missing == 1 ? "item" : "items"));
  return {std::move(table), std::move(result), std::nullopt, std::move(ruled.spellings)};
}

void read_tables(const Request& request, const Ranks& ranks, const Execution& execution,
                 const std::function<void(Reading)>& take) {
  bool is_piped = false;
  if (ranks.size() > 1) ranks.on_root([&] { is_piped = reads_a_stream(request); });
  if (ranks.all_hold(!is_piped)) return read_on_all(request, ranks, execution, take);
  ranks.on_root([&] { read_on_all(request, Ranks(), ranks.for_root(execution), take); });
}

}  // namespace clustcmp

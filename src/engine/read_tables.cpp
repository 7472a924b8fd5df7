#include "engine/read_tables.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/memory.hpp"
#include "columns/excerpt.hpp"
#include "engine/line_up_features.hpp"
#include "engine/list_items.hpp"
#include "engine/locate.hpp"
#include "engine/open_sources.hpp"
#include "engine/read_renaming.hpp"
#include "engine/sum_features.hpp"
#include "formats/files/output_file.hpp"
#include "plan/labels.hpp"
#include "ranks/gather.hpp"
#include "ranks/pack_tables.hpp"

namespace clustcmp {
namespace {

/// How many of a plan's candidates to count in one pass. Their tables are all held at once, so there are as
/// many as surely fit a budget, or else enough for a fixed number of passes.
std::size_t candidates_per_pass(std::size_t candidates, std::uint64_t items) {
  constexpr std::uint64_t budget_bytes = std::uint64_t{1} << 30;
  constexpr std::uint64_t most_bytes_per_item = 32;
  constexpr std::uint64_t most_passes = 8;
  return std::max(divide_up(candidates, most_passes), budget_bytes / most_bytes_per_item / (items + 1));
}

/// One candidate's counts on rank 0, and all that is known of them.
struct Merged {
  MergedGroups groups;  // without groups, only the parts of its counts are set
  Count items = 0;
  BySide<SideRules> rules;
  bool has_text_groups = false;
  Result result;
};

/// Runs one plan.
class Runner {
 public:
  Runner(const Plan& plan, const Planned& planned, const Request& request, const Run& run,
         const Stopwatch& clock)
      : plan_(plan),
        request_(request),
        renamings_(planned.renamings),
        run_(run),
        clock_(clock),
        input_(plan, planned.sources.stores, run) {}

  void read(const TakeReading& take) {
    const std::size_t count = plan_.candidates.size();
    const std::size_t step = candidates_per_pass(count, plan_.items[1]);
    for (std::size_t first = 0; first < count; first += step)
      read({first, std::min(first + step, count)}, take);
  }

 private:
  void read(Range candidates, const TakeReading& take) {
    const InputOptions& options = run_.options;
    const bool is_sample = options.reference_sample.has_value();
    CountRules rules{is_sample, {options.all_items, options.all_items || is_sample}};
    std::unique_ptr<Items> items;
    std::optional<GroupKeys> groups;
    run_.read([&] {
      items = input_.items(candidates, run_.execution);
      if (items->extra(extra::groups) != nullptr) rules.groups = &groups.emplace(*items);
    });
    Counters counters(*items, rules, run_.execution);
    const OneSided one_sided = input_.stream(*items, groups ? std::array{true, true} : rules.keeps_one_sided,
                                             [&](const ItemStream& stream) { counters.add(stream); });
    Result model = describe(one_sided, rules);
    std::vector<Counted> counted;
    run_.ranks.all_or_none([&] { counted = counters.freeze(); });
    model.run = {run_.ranks.size(), run_.execution.threads(), 0, clock_.seconds()};

    for (std::size_t place = 0; place < counted.size(); ++place) {
      const PlannedColumn& candidate = plan_.candidates[candidates.begin + place];
      Merged merged = merge(std::move(counted[place]), *items, place, candidate, rules.groups, model);
      if (place + 1 == counted.size()) items.reset();
      for (std::size_t table = 0; table + 1 < renamings_.size(); ++table)
        finish(merged, candidate, &renamings_[table], take);
      finish(std::move(merged), candidate, renamings_.empty() ? nullptr : &renamings_.back(), take);
    }
  }

  /// Collective. What the results of all candidates share. Throws for one-sided ids that no option deals
  /// with.
  [[nodiscard]] Result describe(const OneSided& one_sided, const CountRules& rules) const {
    const InputOptions& options = run_.options;
    Result result{plan_.reference.source, "", input_.ids() ? input_.ids()->description() : "",
                  plan_.is_one_table};
    result.notes = plan_.notes;
    result.has_groups = rules.groups != nullptr;
    if (const std::string text = one_sided.text({true, !rules.keeps_unlabelled}); !text.empty()) {
      if (!options.all_items && !options.common_items)
        run_.fail(text + "; " + one_sided_advice(options.wording));
      result.notes.push_back(text + (options.all_items ? "; each is a cluster of its own on the other side"
                                                       : "; they are left out"));
    }
    if (!options.all_items) result.left_out.only_in_reference = one_sided.items[0];
    if (!options.all_items || rules.keeps_unlabelled) result.left_out.only_in_candidate = one_sided.items[1];
    return result;
  }

  /// Collective.
  [[nodiscard]] Merged merge(Counted counted, Items& items, std::size_t place, const PlannedColumn& candidate,
                             GroupKeys* groups, const Result& model) const {
    const Ranks& ranks = run_.ranks;
    const Stopwatch watch;
    std::array coding{coding_of(items.reference(), plan_.reference, plan_, request_),
                      coding_of(items.candidates()[place], candidate, plan_, request_)};
    coding[0].absent = coding[1].absent = items.marks.absent;
    coding[0].keeps_unlabelled = run_.options.reference_sample.has_value();
    Merged merged{.rules = {rules_of(coding[0], run_.options.reference_rules),
                            rules_of(coding[1], run_.options.candidate_rules)},
                  .result = model};
    merged.result.candidate_source = candidate.source;
    const WholeNumber seen =
        ranks.all_wide_sum(counted.keyed.items) + ranks.all_wide_sum(counted.missing_items);
    const WholeNumber masked = ranks.all_wide_sum(counted.masked_items);
    ranks.all_or_none([&] {
      const LeftOut& left_out = model.left_out;
      std::ignore = checked_items(
          seen + masked +
          (groups != nullptr ? 0 : WholeNumber{left_out.only_in_reference} + left_out.only_in_candidate));
    });
    merged.items = seen;
    merged.result.left_out.masked = masked;
    if (groups != nullptr) {
      const LabelCoder& coder = items.extra(extra::groups)->coder();
      merged.has_text_groups =
          is_text(coder.type()) && request_.extras[extra::groups].value_or(Source()).store;
      merged.groups = merge_groups(std::move(counted.keyed), *groups,
                                   {coder, run_.options.missing, false, items.marks.absent, true}, coding[0],
                                   coding[1], run_.crew());
    } else {
      merged.groups.counts.parts = merge_counts(std::move(counted.keyed), coding[0], coding[1], run_.crew());
    }
    merged.result.absent_chunks = count_absent_chunks(items, place, ranks);
    merged.result.run.reduce_seconds = watch.seconds();
    return merged;
  }

  /// Collective. `merged` is copied or moved within a step, as that may fail.
  void finish(auto&& merged, const PlannedColumn& candidate, const Source* table,
              const TakeReading& take) const {
    const Ranks& ranks = run_.ranks;
    std::optional<Reading> reading;
    ranks.on_root([&] { reading = reading_of(std::forward<decltype(merged)>(merged), candidate, table); });
    if (request_.locate || plan_.features) {
      const std::optional<Renaming> renaming = from_root(ranks, [&] { return reading.value().renaming; });
      Reading* const on_root = reading ? &*reading : nullptr;
      if (request_.locate) locate(*request_.locate, input_, renaming, on_root, run_);
      if (plan_.features) add_features(on_root, renaming);
    }
    const std::uint64_t peak = ranks.all_max(peak_memory_bytes());
    ranks.on_root([&] {
      const Execution execution = ranks.for_root(run_.execution);
      reading.value().result.run.peak_memory_bytes = peak;
      take(std::move(reading).value(),
           [&](const Reading& scored, const Pairing<Count>& pairing, const TakeBatch& rows) {
             list_items(input_, scored, pairing, run_.alone(execution), rows);
           });
    });
  }

  [[nodiscard]] Reading reading_of(Merged merged, const PlannedColumn& candidate, const Source* table) const {
    const Execution execution = run_.ranks.for_root(run_.execution);
    LabelledCounts& counts = merged.groups.counts.parts;
    std::optional<Renaming> renaming;
    if (table != nullptr) {
      renaming =
          read_renaming(*table, counts.candidate, merged.rules[1].by_value_beside, run_.alone(execution));
      RenamedLabels columns = rename(counts.candidate, *renaming, execution);
      if (columns.renamed == 0)
        merged.result.notes.push_back(table->argument + " has none of the candidate's labels");
      counts.counts = regroup(std::move(counts.counts), ClusterMap::keeping(counts.counts.rows()),
                              columns.side.clusters, execution);
      counts.candidate = std::move(columns.side.labels);
      if (request_.purpose == Purpose::sweep)
        merged.result.candidate_source =
            (request_.candidates.size() * plan_.candidates.size() > 1 ? candidate.source + " " : "") +
            table->argument;
    }
    const auto name = [&](ClusterId group) {
      const Labels& labels = merged.groups.labels;
      return plan_.files ? GroupName{plan_.files->names.at(labels.number(group))}
                         : GroupName{labels.name(group), !labels.is_text() && !merged.has_text_groups};
    };
    const Finishing finishing{merged.rules, run_.options.wording, execution};
    Reading reading =
        merged.result.has_groups
            ? finishing.finish(merged.groups, name, plan_.files.has_value(), std::move(merged.result))
            : finishing.finish(std::move(counts), merged.items, std::move(merged.result));
    reading.renaming = std::move(renaming);
    reading.sampling = run_.options.reference_sample;
    check_side(reading, 0, plan_.reference);
    check_side(reading, 1, candidate);
    return reading;
  }

  void check_side(Reading& reading, std::size_t side, const PlannedColumn& planned) const {
    std::optional<Spellings>& spellings = reading.spellings[side];
    if (spellings && !planned.is_in_memory && !spellings->any_zero_padded()) spellings.reset();
    if (!plan_.is_saved_table)
      check_header_is_no_item(*input_.stores()[planned.store], planned.key, reading.labels(side),
                              run_.execution);
    if (!planned.has_bare_words) return;
    if (const auto list = find_listed_clusters(reading.labels(side))) {
      throw Error(fmt::format(
          "{} puts an item in the clusters {}, and clusters that overlap cannot be compared; give each "
          "item one label, or put all labels in quotes if that is one",
          planned.source, excerpt(*list)));
    }
  }

  void add_features(Reading* reading, const std::optional<Renaming>& renaming) const {
    const PlannedFeatures& planned = plan_.features.value();
    const ItemOrder order = line_up_features(input_, run_);
    Features features{planned.source};
    std::unique_ptr<Items> items;
    run_.read([&] {
      for (const std::string& key : planned.keys)
        features.columns.push_back(input_.stores()[planned.store]->column(key, ReadAs::reals));
      items = input_.items({0, 1}, run_.execution, order, renaming);
    });
    FeatureSums sums = sum_features(features, *items, reading != nullptr ? &reading->table : nullptr, run_);
    run_.check_inputs();
    if (reading != nullptr) reading->feature_sums = std::move(sums);
  }

  const Plan& plan_;
  const Request& request_;
  std::span<const Source> renamings_;
  const Run& run_;
  const Stopwatch& clock_;
  LinedUp input_;
};

}  // namespace

SideCoding coding_of(const KeyedColumn& column, const PlannedColumn& planned, const Plan& plan,
                     const Request& request) {
  return {column.coder(), plan.is_saved_table ? MissingWords() : request.options.missing,
          planned.is_in_memory};
}

SideRules rules_of(const SideCoding& coding, const LabelRules& labels) {
  return {labels, coding.coder.type() == LabelType::text ? std::optional(coding.missing) : std::nullopt,
          coding.keeps_unlabelled};
}

std::string one_sided_advice(const Wording& wording) {
  return fmt::format(
      "give {} to make each a cluster of its own on the other side, or {} to compare only the items that "
      "both have, which hides whatever was dropped",
      wording.flag("all-items"), wording.flag("common-items"));
}

Planned plan_request(const Request& request, const Run& run) {
  run.ranks.on_root([&] { check_writable(request.outputs); });
  Planned planned{open_sources(request, run)};
  run.read([&] {
    planned.renamings = find_renamings(request, run);
    planned.plans = make_plans(planned.sources, request.options, run.crew());
    for (const std::filesystem::path& output : request.outputs) {
      if (run.inputs.holds(output)) throw_unwritable(output, "it is one of the inputs; choose another name");
    }
  });
  return planned;
}

void read_tables(const Request& request, const Crew& crew, const TakeReading& take) {
  if (crew.ranks.size() > 1 && from_root(crew.ranks, [&] { return reads_a_stream(request); })) {
    return crew.ranks.on_root([&] {
      read_tables(request, {Ranks(), crew.ranks.for_root(crew.execution)}, take);
    });
  }
  Stopwatch clock;
  InputFiles inputs;
  const Run run{request.options, inputs, crew.ranks, crew.execution};
  const Planned planned = plan_request(request, run);
  for (const Plan& plan : planned.plans) {
    Runner(plan, planned, request, run, clock).read(take);
    clock = Stopwatch();
  }
}

}  // namespace clustcmp

#include "engine/matrix/matrix.hpp"

#include <fmt/format.h>

#include <set>

#include "clustcmp/core/indices/registry.hpp"
#include "engine/matrix/bundle.hpp"
#include "engine/matrix/held_sources.hpp"

namespace clustcmp {
namespace {

/// A bundle, with the clusters of each member under its codes.
struct LabelledBundle {
  std::size_t first_source = 0;
  Bundle bundle = {};
  std::vector<DecodedKeys> members = {};
};

DecodedKeys decode_member(std::span<const std::uint32_t> numbers, std::span<const Key> keys,
                          const SideCoding& coding, bool keeps_absent) {
  Buffer<Key> own(numbers.size());
  std::ranges::transform(numbers, own.begin(), [&](std::uint32_t number) {
    return number < HeldLabels::first_label ? coding.absent.value_or(0)
                                            : keys[number - HeldLabels::first_label];
  });
  const Execution alone;
  DecodedKeys decoded = decode_in_any_order(
      own,
      [&](Buffer<Key> distinct) {
        return decode_side(std::move(distinct), coding, {Ranks(), alone});
      },
      alone);
  for (std::size_t code = 0; code < numbers.size(); ++code) {
    if (numbers[code] == HeldLabels::missing || (numbers[code] == HeldLabels::absent && !keeps_absent))
      decoded.clusters.places[code] = no_cluster;
  }
  return decoded;
}

/// Each thread bundles a run of the sources.
std::vector<LabelledBundle> make_bundles(HeldSources& held, const Run& run) {
  std::vector<std::vector<LabelledBundle>> parts(
      std::min<std::size_t>(run.execution.threads(), held.sources.size()));
  run.execution.for_each(parts.size(), [&](std::size_t part, unsigned /*worker*/) {
    const Range own = even_part(held.sources.size(), part, parts.size());
    std::vector<LabelledBundle>& bundles = parts[part];
    std::vector<Buffer<Key>> keys;
    Buffer<std::uint32_t> numbers(held.items);
    Buffer<std::int32_t> spare;
    for (std::size_t source = own.begin; source < own.end; ++source) {
      run.execution.report({"bundling", source - own.begin, own.size()});
      HeldSource& next = held.sources[source];
      keys.push_back(next.labels.spread(next.items, numbers));
      if (!next.items) std::ranges::fill(std::span(numbers).subspan(next.rows), HeldLabels::absent);
      const std::size_t bound = HeldLabels::first_label + keys.back().size();
      if (bundles.empty() || !bundles.back().bundle.add(numbers, bound, spare))
        bundles.emplace_back(LabelledBundle{source}).bundle.add(numbers, bound, spare);
    }
    for (LabelledBundle& labelled : bundles) {
      for (std::size_t source = labelled.first_source; const auto& member : labelled.bundle.members()) {
        labelled.members.push_back(decode_member(member, keys[source - own.begin],
                                                 held.sources[source].coding, run.options.all_items));
        ++source;
      }
    }
  });
  std::vector<LabelledBundle> all;
  for (std::vector<LabelledBundle>& part : parts) std::ranges::move(part, std::back_inserter(all));
  return all;
}

ClusterMap clusters_of(std::span<const Key> codes, const DecodedKeys& member) {
  ClusterMap map{Buffer<ClusterId>(codes.size()), member.clusters.size};
  std::ranges::transform(codes, map.places.begin(), [&](Key code) { return member.clusters.places[code]; });
  return map;
}

/// An item that neither of the two has is none of theirs.
void drop_absent_from_both(LabelledCounts& counts) {
  const ClusterId row = counts.reference.named();
  const ClusterId column = counts.candidate.named();
  if (row == counts.reference.size() || column == counts.candidate.size() ||
      counts.counts.row(row).at(column) == 0)
    return;
  MatrixBuilder builder(counts.counts.columns());
  for (ClusterId other = 0; other < row; ++other) builder.append(counts.counts.row(other));
  std::vector<ClusterId> columns;
  std::vector<Count> weights;
  counts.counts.row(row).for_each([&](ClusterId other, Count count) {
    if (other == column) return;
    columns.push_back(other);
    weights.push_back(count);
  });
  builder.append({{}, columns, weights});
  counts.counts = std::move(builder).finish();
}

class PairScorer {
 public:
  PairScorer(const HeldSources& held, const ScoreRequest& request, const InputOptions& options)
      : held_(held), request_(request), options_(options), notes_(held.sources.size()) {
    const std::size_t count = held.sources.size();
    const LabelRules& left = options.reference_rules;
    const LabelRules& right = options.candidate_rules;
    is_symmetric_ = left.ignore == right.ignore && left.singletons == right.singletons &&
                    std::ranges::all_of(request.indices, [](const std::string& name) {
                      return find_index(name).is_symmetric();
                    });
    result_ = {.clusters = std::vector<ClusterId>(count), .in_bits = request.in_bits};
    for (const HeldSource& source : held.sources) result_.sources.push_back(source.name);
    for (const std::string& name : request.indices)
      result_.indices.push_back({name, std::vector(count, std::vector<std::optional<double>>(count))});
  }

  [[nodiscard]] bool is_symmetric() const { return is_symmetric_; }

  /// Threads may score different pairs.
  void score(const LabelledBundle& left, const LabelledBundle& right, const Execution& execution) {
    Counter counter;
    counter.add({left.bundle.codes(), right.bundle.codes(), held_.weights});
    const KeyedCounts keyed = counter.freeze();
    for (std::size_t a = 0; a < left.members.size(); ++a) {
      const Matrix<Count> rows = regroup(keyed.counts, clusters_of(keyed.reference, left.members[a]),
                                         ClusterMap::keeping(keyed.counts.columns()), execution);
      for (std::size_t b = is_symmetric_ && &left == &right ? a : 0; b < right.members.size(); ++b) {
        score({left.members[a].labels, right.members[b].labels,
               regroup(rows, ClusterMap::keeping(rows.rows()), clusters_of(keyed.candidate, right.members[b]),
                       execution)},
              {left.first_source + a, right.first_source + b}, keyed.items, execution);
      }
    }
  }

  [[nodiscard]] MatrixResult finish() && {
    std::set<std::string> seen;
    notes_.insert(notes_.begin(), held_.notes);
    for (const std::vector<std::string>& notes : notes_)
      std::ranges::copy_if(notes, std::back_inserter(result_.notes),
                           [&](const std::string& note) { return seen.insert(note).second; });
    return std::move(result_);
  }

 private:
  void score(LabelledCounts counts, BySide<std::size_t> sources, Count items, const Execution& execution) {
    const auto [row, column] = sources;
    drop_absent_from_both(counts);
    Finishing finishing{{rules_of(held_.sources[row].coding, options_.reference_rules),
                         rules_of(held_.sources[column].coding, options_.candidate_rules)},
                        options_.wording,
                        execution};
    finishing.rules[0].takes_notes = finishing.rules[1].takes_notes = row == column;
    Result about;
    const std::optional<Reading> reading = finishing.attempt(std::move(counts), items, about);
    if (!reading && row == column) throw Error("no item is left to compare in " + held_.sources[row].name);
    if (!reading) return;
    if (row == column) {
      const Result& own = reading->result;
      result_.clusters[row] = reading->table.rows();
      notes_[row].assign(own.notes.begin(), own.notes.end() - (own.left_out.missing > 0 ? 1 : 0));
      if (own.left_out.missing > 0 && !options_.allows_one_sided())
        notes_[row].push_back(held_.sources[row].name + ": " + own.notes.back());
    }
    const Scores scores = clustcmp::score(reading->table, request_, execution);
    for (std::size_t index = 0; index < scores.indices.size(); ++index) {
      auto& values = result_.indices[index].values;
      values[row][column] = scores.indices[index].value;
      if (is_symmetric_) values[column][row] = values[row][column];
    }
  }

  const HeldSources& held_;
  const ScoreRequest& request_;
  const InputOptions& options_;
  bool is_symmetric_ = false;
  std::vector<std::vector<std::string>> notes_;  // by source
  MatrixResult result_;
};

}  // namespace

std::optional<double> IndexMatrix::mean_of(std::size_t source) const {
  PreciseSum sum;
  std::size_t count = 0;
  for (std::size_t other = 0; other < values.size(); ++other) {
    const std::optional<double> value = values[source][other];
    if (other == source || !value) continue;
    sum += *value;
    ++count;
  }
  return count > 0 ? std::optional(sum.value() / real(count)) : std::nullopt;
}

MatrixResult compare_all_pairs(const Request& request, const ScoreRequest& scores,
                               const Execution& execution) {
  constexpr std::size_t most_sources = 5000;
  InputFiles inputs;
  const Ranks alone;
  const Run run{request.options, inputs, alone, execution};
  const auto [sources, renamings, plans] = plan_request(request, run);
  std::size_t count = 0;
  for (const Plan& plan : plans) count += plan.candidates.size();
  if (count < 2)
    throw Error(request.reference.argument + " is one clustering; give more, or a glob that matches several");
  if (count > most_sources)
    throw Error(fmt::format("{} sources are more than the {} that a matrix can have", count,
                            fmt::group_digits(most_sources)));
  HeldSources held = hold_sources(plans, sources, request, run);
  const std::vector<LabelledBundle> bundles = make_bundles(held, run);
  PairScorer scorer(held, scores, request.options);
  std::vector<BySide<const LabelledBundle*>> pairs;
  for (const LabelledBundle& left : bundles) {
    for (const LabelledBundle& right : bundles) {
      if (&left <= &right || !scorer.is_symmetric()) pairs.push_back({&left, &right});
    }
  }
  const Execution each = execution.with_threads(std::max<std::size_t>(1, execution.threads() / pairs.size()));
  execution.for_each(pairs.size(), [&](std::size_t pair, unsigned /*worker*/) {
    execution.report({"comparing", pair, pairs.size()});
    scorer.score(*pairs[pair][0], *pairs[pair][1], each);
  });
  return std::move(scorer).finish();
}

}  // namespace clustcmp

#include "engine/list_items.hpp"

#include <fmt/format.h>

#include <set>

namespace clustcmp {
namespace {

using Type = SheetColumn::Type;

Key key_at(const Keys& keys, std::size_t place) {
  return std::visit([place](auto values) -> Key { return values[place]; }, keys);
}

/// One side's labels of a block of items.
class SideLabels {
 public:
  SideLabels(const Reading& reading, std::size_t side, LabelCoder& coder)
      : reading_(reading),
        side_(side),
        coder_(coder),
        ignored_(reading.ignored_labels[side].begin(), reading.ignored_labels[side].end()) {}

  /// Goes to some items of one file, among those of `run`.
  void start(const LabelRun& run, Range items, std::size_t file) {
    if (!finder_ || file != file_) {
      const std::vector<ClusterId>& starts = reading_.group_starts[side_];
      finder_.emplace(labels(),
                      starts.empty() ? Range{0, labels().size()} : Range{starts[file], starts[file + 1]},
                      coder_);
      file_ = file;
    }
    keys_ = std::visit([&](auto keys) -> Keys { return keys.subspan(items.begin, items.size()); }, run.keys);
    missing_.assign(std::ranges::lower_bound(run.missing, items.begin),
                    std::ranges::lower_bound(run.missing, items.end));
    for (std::uint32_t& place : missing_) place -= items.begin;
    finder_->find(keys_, missing_, clusters_);
  }

  [[nodiscard]] std::span<const ClusterId> clusters() const { return clusters_; }

  /// Goes to one of those items. Returns false if its label is ignored.
  bool go_to(std::uint32_t item) {
    name_.clear();
    cluster_ = clusters_[item];
    if (cluster_ != no_cluster || std::ranges::binary_search(missing_, item)) return true;
    // None of the items with this label was compared.
    coder_.spell(key_at(keys_, item), name_);
    if (ignored_.contains(name_)) return false;
    if (labels().is_text()) return true;
    number_ = parse_whole_number(name_);
    if (!number_) name_.clear();
    return !number_ || !ignored_.contains(fmt::to_string(*number_));
  }

  [[nodiscard]] ClusterId cluster() const { return cluster_; }

  void add_to(SheetColumn& column, const Labels& spelled) const {
    if (name_.empty()) return column.add_label(spelled, cluster_);
    if (spelled.is_text()) return column.add_text(name_);
    column.add_number(number_.value_or(0));
  }

 private:
  [[nodiscard]] const Labels& labels() const { return reading_.labels(side_); }

  const Reading& reading_;
  std::size_t side_;
  LabelCoder& coder_;
  std::set<std::string> ignored_;
  std::optional<LabelFinder> finder_;
  std::size_t file_ = 0;
  Keys keys_;
  std::vector<std::uint32_t> missing_;
  std::vector<ClusterId> clusters_;
  ClusterId cluster_ = no_cluster;
  std::string name_;
  std::optional<WholeNumber> number_;
};

Type type_of_ids(const Column& ids) {
  if (is_text(ids.type())) return Type::text;
  return ids.type() == LabelType::unsigned_integer ? Type::unsigned_integer : Type::integer;
}

class ItemLister {
 public:
  ItemLister(const LinedUp& input, const Reading& reading, const Pairing<Count>& pairing, const Run& run,
             const TakeBatch& take)
      : input_(input),
        reading_(reading),
        run_(run),
        spelled_(reading),
        new_labels_(reading, &pairing),
        sheet_(columns(), take) {}

  void list() {
    const RowMap to_reference = input_.is_joined() ? left_rows(input_.ids().value(), run_).rows : nullptr;
    list_side(1, to_reference, [&](bool has_other) { return has_other || run_.options.all_items; });
    if (to_reference && run_.options.all_items)
      list_side(0, inverted(to_reference, input_.reference().size()),
                [](bool has_other) { return !has_other; });
    run_.inputs.check_all();
    sheet_.finish();
  }

 private:
  [[nodiscard]] SheetBatch columns() const {
    SheetBatch columns;
    const std::span<const ColumnPtr> ids = input_.shown_ids(1);
    for (std::size_t part = 0; part < ids.size(); ++part) {
      const bool is_one_type = ids[part]->type() == input_.shown_ids(0)[part]->type();
      columns.push_back({part == 0 ? "id" : fmt::format("id_{}", part + 1),
                         is_one_type ? type_of_ids(*ids[part]) : Type::text});
    }
    if (ids.empty()) columns.push_back({"id", Type::integer});
    const Type reference = SheetColumn::type_of(spelled_[0]);
    columns.insert(columns.end(), {{"reference", reference},
                                   {"candidate", SheetColumn::type_of(spelled_[1])},
                                   {"paired", reference},
                                   {"majority", reference}});
    if (reading_.has_local_labels()) columns.push_back({"group", Type::text});
    return columns;
  }

  /// Lists the `wanted` rows of a side. `others` lead from them to those of the other.
  void list_side(std::size_t side, const RowMap& others, const std::function<bool(bool has_other)>& wanted) {
    ItemOrder order;
    order[1 - side] = others;
    const std::unique_ptr<Items> items = input_.items({0, 1}, run_.execution, order, reading_.renaming);
    for (const extra::Kind kind : extra::all) {
      if (items->sides[side].extras[kind]) items->sides[1 - side].extras[kind].reset();
    }
    const bool lacks_mask = !items->sides[side].extras[extra::mask];
    ItemReader reader(*items);
    BySide<SideLabels> labels{
        {{reading_, 0, items->reference().coder()}, {reading_, 1, items->candidates().front().coder()}}};
    std::vector<TextReader> id_readers;
    for (const ColumnPtr& column : input_.shown_ids(side)) id_readers.emplace_back(*column);
    std::vector<TextList> ids(id_readers.size());
    const std::uint64_t rows = input_.plan().items[side];
    const std::uint64_t grain = items->sides[side].labels.front().column().grain();
    Execution().for_ranges(rows, grain, [&](std::size_t begin, std::size_t end) {
      const Range block{begin, end};
      run_.execution.report({"listing items", block.begin, rows});
      for (std::size_t part = 0; part < ids.size(); ++part) {
        ids[part].clear();
        id_readers[part].read(block, ids[part]);
      }
      reader.read(flat_box(rows, block.begin, block.size()), [&](const ItemBlock& own) {
        const BySide<LabelRun> runs{own.reference, own.candidate(0)};
        Range batch;
        for (std::uint32_t place = 0; place < block.size(); ++place) {
          if (place == batch.end) batch = start_batch(own, runs, place, labels);
          const bool has_other = !others || (*others)[block.begin + place] != no_row;
          const bool is_masked = (has_other || !lacks_mask) && std::ranges::binary_search(own.masked, place);
          const std::size_t file = file_at(own, place);
          if (!wanted(has_other) || is_masked || !labels[0].go_to(place - batch.begin) ||
              !labels[1].go_to(place - batch.begin))
            continue;
          for (const TextList& part : ids) add_id(part.views()[place]);
          if (ids.empty()) sheet_.next().add_number(block.begin + place - first_row_of(file));
          add_labels(labels);
          if (reading_.has_local_labels()) sheet_.next().add_text(reading_.result.groups[file].group.text);
        }
      });
    });
  }

  [[nodiscard]] std::size_t file_at(const ItemBlock& block, std::size_t place) const {
    return reading_.has_local_labels() ? key_at(block.groups.value().keys, place) : 0;
  }

  /// Looks up the next items of one file together, and fetches the labels that their rows will show.
  Range start_batch(const ItemBlock& block, const BySide<LabelRun>& runs, std::size_t first,
                    BySide<SideLabels>& labels) const {
    constexpr std::size_t batch_items = 512;
    const std::size_t file = file_at(block, first);
    const std::size_t limit = std::min(first + batch_items, size(runs[0].keys));
    Range batch{first, first};
    while (batch.end < limit && file_at(block, batch.end) == file) ++batch.end;
    for (const std::size_t side : {0, 1}) {
      labels[side].start(runs[side], batch, file);
      for (const ClusterId cluster : labels[side].clusters()) spelled_[side].prefetch(cluster);
    }
    for (const ClusterId column : labels[1].clusters()) {
      if (column == no_cluster) continue;
      spelled_[0].prefetch(new_labels_.paired[column]);
      spelled_[0].prefetch(new_labels_.majority[column]);
    }
    return batch;
  }

  [[nodiscard]] std::uint64_t first_row_of(std::size_t file) {
    for (; file_ < file; ++file_) file_start_ += volume(input_.plan().files.value().shapes[1][file_]);
    return file_start_;
  }

  void add_id(std::string_view id) {
    SheetColumn& column = sheet_.next();
    if (id.empty()) return column.add_nothing();
    if (column.type == Type::text) return column.add_text(id);
    const std::optional<WholeNumber> number = parse_whole_number(id);
    if (!number)
      throw Error(fmt::format("the id {} is no whole number; store the ids as integers or as text", id));
    column.add_number(*number);
  }

  void add_labels(const BySide<SideLabels>& labels) {
    for (const std::size_t side : {0, 1}) labels[side].add_to(sheet_.next(), spelled_[side]);
    const ClusterId column = labels[1].cluster();
    const bool is_known = column != no_cluster && !new_labels_.is_singleton[column];
    sheet_.next().add_label(spelled_[0], is_known ? new_labels_.paired[column] : no_cluster);
    const ClusterId own = column != no_cluster ? labels[0].cluster() : no_cluster;
    sheet_.next().add_label(spelled_[0], is_known ? new_labels_.majority[column] : own);
  }

  const LinedUp& input_;
  const Reading& reading_;
  const Run& run_;
  SpelledLabels spelled_;
  NewLabels new_labels_;
  SheetFiller sheet_;
  std::size_t file_ = 0;
  std::uint64_t file_start_ = 0;
};

}  // namespace

NewLabels::NewLabels(const Reading& reading, const Pairing<Count>* pairing)
    : majority(reading.table.columns()), is_singleton(reading.table.columns()) {
  const Labels& labels = reading.table.candidate();
  if (pairing != nullptr) paired = partners_of(reading.table, *pairing)[1];
  std::ranges::transform(cluster_scores(reading.table)[1].clusters, majority.begin(), &ClusterScore::best);
  for (ClusterId column = 1; column < labels.size(); ++column) {
    const bool is_twin =
        labels.has_name(column) &&
        (labels.is_text() ? labels.text(column - 1) == labels.text(column)
                          : labels.number(column - 1) == labels.number(column)) &&
        (!reading.has_local_labels() || reading.group_of(1, column - 1) == reading.group_of(1, column));
    if (is_twin) is_singleton[column - 1] = is_singleton[column] = true;
  }
}

void list_items(const LinedUp& input, const Reading& reading, const Pairing<Count>& pairing, const Run& run,
                const TakeBatch& take) {
  ItemLister(input, reading, pairing, run, take).list();
}

}  // namespace clustcmp
